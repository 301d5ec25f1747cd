{{- if .Values.networkPolicy.enabled }}
{{- if .Values.hostNetwork }}
{{- fail "a NetworkPolicy does not apply to pods with hostNetwork: turn one of them off" }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "pmu-exporter.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "pmu-exporter.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: metrics
      from:
        {{- toYaml .Values.networkPolicy.from | nindent 8 }}
{{- end }}
