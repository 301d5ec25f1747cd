{{- if .Values.dashboards.enabled }}
{{- range $path, $_ := .Files.Glob "dashboards/*.json" }}
{{- $name := printf "%s-%s" (include "pmu-exporter.fullname" $) (base $path | trimSuffix ".json" | replace "_" "-") }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  namespace: {{ default $.Release.Namespace $.Values.dashboards.namespace | quote }}
  labels:
    {{- include "pmu-exporter.labels" (list $ $.Values.dashboards.labels) | nindent 4 }}
  {{- with $.Values.dashboards.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{- /* Grafana's sidecar puts the files of every chart in one directory. */}}
  {{ $name }}.json: |
    {{- $.Files.Get $path | nindent 4 }}
{{- end }}
{{- end }}
