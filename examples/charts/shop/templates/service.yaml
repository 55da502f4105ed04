apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
spec:
  selector:
    {{- include "common.labels" . | nindent 4 }}
  ports:
    - port: 80
      targetPort: 8080
