apiVersion: v1
kind: Service
metadata:
  name: evcat-exporter
  namespace: evcat
  labels: {app.kubernetes.io/name: evcat-exporter}
spec:
  selector: {app.kubernetes.io/name: evcat-exporter}
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}
