apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: hcptf-agent
spec:
  scaleTargetRef:
    name: hcptf-agent
  minReplicaCount: 0
  maxReplicaCount: 10
  pollingInterval: 15
  # Seconds without demand before the last agent goes. Every other step follows the behavior below.
  cooldownPeriod: 300
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleUp:
          stabilizationWindowSeconds: 0
        scaleDown:
          stabilizationWindowSeconds: 300
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: http://prometheus.monitoring.svc:9090
        query: max(hcp_tf_agents_desired{agent_pool_name="kubernetes"})
        # One agent for each unit of demand.
        threshold: "1"
        # A missing series is an error, not zero demand.
        ignoreNullValues: "false"
