{{- if .Values.networkPolicy.enabled }}
{{- range $role := splitList " " (include "platen.roles" .) }}
{{- $peers := $.Values.networkPolicy.metricsFrom }}
{{- if has $role (list "all" "ingest" "console") }}{{ $peers = concat $.Values.networkPolicy.from $peers | uniq }}{{ end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $.Release.Name }}-{{ $role }}
spec:
  podSelector:
    matchLabels: {{- include "platen.selector" (list $ $role) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- /* A rule with no peers would let everyone in. */}}
  {{- if $peers }}
  ingress:
    - from: {{ toJson $peers }}
      ports: [{port: http}]
  {{- end }}
  egress: {{ toJson $.Values.networkPolicy.egress }}
{{- end }}
{{- end }}
