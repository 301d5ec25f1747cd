{{- $pods := .Values.podMonitor.enabled }}
{{- $service := .Values.serviceMonitor.enabled }}
{{- if and $pods $service }}
{{- fail "podMonitor and serviceMonitor would scrape every node twice: enable one of them" }}
{{- end }}
{{- if and $service (not .Values.service.enabled) }}
{{- fail "serviceMonitor needs service.enabled; podMonitor works without it" }}
{{- end }}
{{- if or $pods $service }}
{{- if and .Values.basicAuth.users (not .Values.basicAuth.secretName) }}
{{- fail "the monitor needs credentials: set basicAuth.secretName to a Secret with username and password" }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: {{ ternary "PodMonitor" "ServiceMonitor" $pods }}
metadata:
  name: {{ include "pmu-exporter.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "pmu-exporter.operatorLabels" (list . (ternary .Values.podMonitor .Values.serviceMonitor $pods).labels) | nindent 4 }}
spec:
  {{- with .Values.scrape.sampleLimit }}
  sampleLimit: {{ int64 . }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "pmu-exporter.selector" . | nindent 6 }}
  {{ ternary "podMetricsEndpoints" "endpoints" $pods }}:
    - port: metrics
      scheme: {{ include "pmu-exporter.scheme" . }}
      {{- with .Values.scrape.interval }}
      interval: {{ . }}
      {{- end }}
      {{- with .Values.scrape.timeout }}
      scrapeTimeout: {{ . }}
      {{- end }}
      {{- with .Values.tls.secretName }}
      tlsConfig:
        serverName: {{ default (printf "%s.%s.svc" (include "pmu-exporter.fullname" $) $.Release.Namespace) $.Values.tls.serverName | quote }}
        ca:
          secret: {name: {{ quote . }}, key: ca.crt}
      {{- end }}
      {{- with .Values.basicAuth.secretName }}
      basicAuth:
        username: {name: {{ quote . }}, key: username}
        password: {name: {{ quote . }}, key: password}
      {{- end }}
      honorLabels: true
      relabelings:
        # These name the exporter's own pod, which the machine's series would inherit.
        - action: labeldrop
          regex: namespace|pod|container|service|endpoint
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_node_name]
          targetLabel: node
        # Unlike the pod's address, the node's name outlasts a restart.
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_node_name]
          targetLabel: instance
        - action: replace
          replacement: pmu-exporter
          targetLabel: job
        {{- with .Values.scrape.relabelings }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with .Values.scrape.metricRelabelings }}
      metricRelabelings:
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
