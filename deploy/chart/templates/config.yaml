{{- if not .Values.config }}{{ fail "config is required: it holds the server's file" }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name | quote }}
data:
  server.yaml: {{ toYaml .Values.config | quote }}
