{{- define "pmu-exporter.name" -}}
{{ default .Chart.Name .Values.nameOverride | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "pmu-exporter.fullname" -}}
{{- $name := include "pmu-exporter.name" . }}
{{- $joined := ternary .Release.Name (printf "%s-%s" .Release.Name $name) (contains $name .Release.Name) }}
{{- default $joined .Values.fullnameOverride | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "pmu-exporter.selector" -}}
app.kubernetes.io/name: {{ include "pmu-exporter.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "pmu-exporter.labels" -}}
{{ include "pmu-exporter.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "pmu-exporter.metadata" -}}
name: {{ include "pmu-exporter.fullname" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "pmu-exporter.labels" . | nindent 2 }}
{{- end }}

{{/* The labels of what a Prometheus selects. */}}
{{- define "pmu-exporter.operatorLabels" -}}
{{ include "pmu-exporter.labels" . }}
{{- with .Values.prometheusRelease }}
release: {{ quote . }}
{{- end }}
{{- end }}

{{- define "pmu-exporter.scheme" -}}
{{ if .Values.tls.secretName }}https{{ else }}http{{ end }}
{{- end }}

{{/* Empty when there is neither TLS nor a user. */}}
{{- define "pmu-exporter.webConfig" -}}
{{- if .Values.tls.secretName }}
tls_server_config:
  cert_file: /etc/pmu-exporter/tls/tls.crt
  key_file: /etc/pmu-exporter/tls/tls.key
{{- end }}
{{- with .Values.basicAuth.users }}
basic_auth_users:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* Empty for a cluster that takes the AppArmor profile only as an annotation. */}}
{{- define "pmu-exporter.hasAppArmorField" -}}
{{ if semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version }}true{{ end }}
{{- end }}

{{- define "pmu-exporter.securityContext" -}}
{{- $needed := ternary (list "SYS_ADMIN") (list "PERFMON" "BPF") (ge (int .Values.perfEventParanoid) 3) }}
{{- $context := deepCopy (default dict .Values.securityContext) }}
{{- if .Values.resctrlMetrics }}
{{- $needed = append $needed "DAC_OVERRIDE" }}
{{- end }}
{{- if .Values.rdmaMetrics }}
{{- $needed = concat $needed (list "SYS_ADMIN" "SYS_PTRACE") | uniq }}
{{- /* The runtimes' default profile denies opening the namespaces of the host's processes. */}}
{{- if include "pmu-exporter.hasAppArmorField" . }}
{{- $context = merge $context (dict "appArmorProfile" (dict "type" "Unconfined")) }}
{{- end }}
{{- end }}
{{- toYaml (merge $context (dict "capabilities" (dict "add" $needed))) }}
{{- end }}

{{/* readOnly alone leaves the mounts below a volume writable. */}}
{{- define "pmu-exporter.readOnly" -}}
readOnly: true
{{- if semverCompare ">=1.31.0-0" .Capabilities.KubeVersion.Version }}
recursiveReadOnly: IfPossible
{{- end }}
{{- end }}

{{- define "pmu-exporter.probe" -}}
httpGet:
  path: {{ .path }}
  port: metrics
  scheme: {{ include "pmu-exporter.scheme" .chart | upper }}
{{ toYaml .chart.Values.probes }}
{{- end }}
