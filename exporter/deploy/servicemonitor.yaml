apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: evcat-exporter
  namespace: evcat
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: evcat-exporter}
  endpoints:
    - port: metrics
      interval: 30s
      relabelings:
        # Prometheus scrapes pods that are not ready too, which would hide a broken watch.
        - {sourceLabels: [__meta_kubernetes_pod_ready], regex: "true", action: keep}
