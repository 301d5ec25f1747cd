{{- with include "pmu-exporter.webConfig" . }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "pmu-exporter.fullname" $ }}-web
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "pmu-exporter.labels" (list $) | nindent 4 }}
stringData:
  web.yaml: |
    {{- trim . | nindent 4 }}
{{- end }}
