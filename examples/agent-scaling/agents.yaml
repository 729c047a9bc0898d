apiVersion: apps/v1
kind: Deployment
metadata:
  name: hcptf-agent
spec:
  # No replicas: KEDA owns the number.
  selector:
    matchLabels:
      app: hcptf-agent
  template:
    metadata:
      labels:
        app: hcptf-agent
    spec:
      automountServiceAccountToken: false
      # Kubernetes may pick a busy agent when it scales down. Make this longer than your longest run.
      terminationGracePeriodSeconds: 7200
      containers:
        - name: agent
          image: hashicorp/tfc-agent:latest
          env:
            - name: TFC_ADDRESS
              value: https://app.terraform.io
            - name: TFC_AGENT_AUTO_UPDATE
              value: disabled
            - name: TFC_AGENT_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: TFC_AGENT_TOKEN
              valueFrom:
                secretKeyRef:
                  name: hcptf-agent
                  key: token
          resources:
            requests:
              cpu: 500m
              memory: 2Gi
