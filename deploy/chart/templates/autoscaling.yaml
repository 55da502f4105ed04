{{- if .Values.autoscaling.enabled }}
{{- if ne .Values.mode "roles" }}{{ fail "autoscaling needs the mode roles" }}{{ end }}
{{- $prefix := dig "platen" "topics" "prefix" "platen." .Values.config }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ .Release.Name }}-worker
spec:
  scaleTargetRef: {name: {{ .Release.Name }}-worker}
  minReplicaCount: {{ .Values.roles.worker.replicas }}
  maxReplicaCount: {{ .Values.autoscaling.maxReplicas }}
  triggers:
    - type: kafka
      metadata:
        bootstrapServers: {{ quote .Values.kafka.bootstrapServers }}
        consumerGroup: {{ print $prefix "worker" | quote }}
        topic: {{ print $prefix "jobs" | quote }}
        lagThreshold: {{ quote .Values.autoscaling.lagThreshold }}
        offsetResetPolicy: earliest
      {{- with .Values.autoscaling.authentication }}
      authenticationRef: {name: {{ quote . }}}
      {{- end }}
{{- end }}
