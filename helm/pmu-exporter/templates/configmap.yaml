{{- with regexFindAll "(?m)^error: .*" (include "pmu-exporter.configProblems" .) -1 }}
{{- fail (printf "the exporter would refuse this config:\n%s" (join "\n" .)) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "pmu-exporter.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- toYaml (default dict .Values.config) | nindent 4 }}
