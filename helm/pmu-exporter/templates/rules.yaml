{{- if .Values.prometheusRule.enabled }}
{{- range $path, $_ := .Files.Glob "rules/*.yaml" }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "pmu-exporter.fullname" $ }}-{{ base $path | trimSuffix ".yaml" | replace "_" "-" }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "pmu-exporter.operatorLabels" $ | nindent 4 }}
spec:
  {{- $.Files.Get $path | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- end }}
