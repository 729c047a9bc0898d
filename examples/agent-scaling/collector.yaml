apiVersion: apps/v1
kind: Deployment
metadata:
  name: hcptf-collector
spec:
  # A second one would only share the token's 30 run list requests a minute.
  replicas: 1
  selector:
    matchLabels:
      app: hcptf-collector
  template:
    metadata:
      labels:
        app: hcptf-collector
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      automountServiceAccountToken: false
      containers:
        - name: collector
          image: registry.example.com/hcptf:0.1.0
          args: [collect, --agent-pool=kubernetes, "--listen=:9464", --max-agents=10]
          env:
            - name: TFE_HOSTNAME
              value: app.terraform.io
            - name: TFE_ORGANIZATION
              value: example
            - name: TFE_TOKEN
              valueFrom:
                secretKeyRef:
                  name: hcptf-collector
                  key: token
          ports:
            - name: metrics
              containerPort: 9464
          readinessProbe:
            httpGet:
              path: /healthz
              port: metrics
          # Not /healthz, which fails during an API outage: a restart would lose the last known demand.
          livenessProbe:
            tcpSocket:
              port: metrics
          resources:
            requests:
              cpu: 10m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            runAsNonRoot: true
