{{- if .Values.prometheusRule.enabled }}
{{- $disabled := dict }}
{{- if kindIs "slice" .Values.prometheusRule.disabled }}
{{- range .Values.prometheusRule.disabled }}{{ $_ := set $disabled . true }}{{ end }}
{{- else }}
{{- $disabled = default dict .Values.prometheusRule.disabled }}
{{- end }}
{{- $alerts := list }}
{{- range $path, $_ := .Files.Glob "rules/*.yaml" }}
{{- $file := $.Files.Get $path | fromYaml }}
{{- $groups := list }}
{{- range $group := $file.groups }}
  {{- $rules := list }}
  {{- range $rule := $group.rules }}
    {{- if $rule.alert }}
      {{- $alerts = append $alerts $rule.alert }}
      {{- with $.Values.prometheusRule.runbookUrl }}
        {{- $_ := set $rule.annotations "runbook_url" (printf "%s#%s" . (lower $rule.alert)) }}
      {{- end }}
    {{- end }}
    {{- if not (get $disabled (default "" $rule.alert)) }}
      {{- $rules = append $rules $rule }}
    {{- end }}
  {{- end }}
  {{- if $rules }}
    {{- $groups = append $groups (set $group "rules" $rules) }}
  {{- end }}
{{- end }}
{{- if $groups }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "pmu-exporter.fullname" $ }}-{{ base $path | trimSuffix ".yaml" | replace "_" "-" }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "pmu-exporter.operatorLabels" (list $ $.Values.prometheusRule.labels) | nindent 4 }}
spec:
  {{- toYaml (dict "groups" $groups) | nindent 2 }}
{{- end }}
{{- end }}
{{- range $name, $_ := $disabled }}
{{- if not (has $name $alerts) }}
{{- fail (printf "prometheusRule.disabled: there is no alert %s; the alerts are %s" $name (sortAlpha $alerts | join ", ")) }}
{{- end }}
{{- end }}
{{- end }}
