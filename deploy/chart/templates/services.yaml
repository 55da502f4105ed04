{{- range $role := list "ingest" "console" }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $.Release.Name }}-{{ $role }}
spec:
  selector: {{- include "platen.selector" (list $ (ternary "all" $role (eq $.Values.mode "all-in-one"))) | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
{{- end }}
