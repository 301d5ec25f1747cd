apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "pmu-exporter.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- toYaml (default dict .Values.config) | nindent 4 }}
