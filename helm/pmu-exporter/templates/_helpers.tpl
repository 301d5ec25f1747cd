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

{{/* Takes a list: the chart, and any maps of further labels. The later ones win, but none over the selector. */}}
{{- define "pmu-exporter.labels" -}}
{{- $chart := first . }}
{{- $labels := dict
  "app.kubernetes.io/version" $chart.Chart.AppVersion
  "app.kubernetes.io/managed-by" $chart.Release.Service
  "helm.sh/chart" (printf "%s-%s" $chart.Chart.Name $chart.Chart.Version | replace "+" "_") }}
{{- include "pmu-exporter.withSelector" (concat (list $chart $labels $chart.Values.commonLabels) (rest .)) }}
{{- end }}

{{/* The same, with only the selector's labels and those in the list. */}}
{{- define "pmu-exporter.withSelector" -}}
{{- $labels := dict }}
{{- range append (rest .) (include "pmu-exporter.selector" (first .) | fromYaml) }}
{{- range $key, $value := . }}
{{- if not (kindIs "invalid" $value) }}{{ $_ := set $labels $key (toString $value) }}{{ end }}
{{- end }}
{{- end }}
{{- toYaml $labels }}
{{- end }}

{{- define "pmu-exporter.metadata" -}}
name: {{ include "pmu-exporter.fullname" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "pmu-exporter.labels" (list .) | nindent 2 }}
{{- end }}

{{/* The labels of what a Prometheus selects. Takes a list of the chart and the object's own labels. */}}
{{- define "pmu-exporter.operatorLabels" -}}
{{- $release := (first .).Values.prometheusRelease }}
{{- include "pmu-exporter.labels" (list (first .) (ternary dict (dict "release" $release) (empty $release)) (last .)) }}
{{- end }}

{{- define "pmu-exporter.image" -}}
{{- $image := .Values.image }}
{{- $name := $image.repository }}
{{- with (.Values.global).imageRegistry }}
{{- /* As for a runtime, the first part is a registry if it has a dot or a port, or is localhost. */}}
{{- $name = printf "%s/%s" (trimSuffix "/" .) (regexReplaceAll "^([^/]*[.:][^/]*|localhost)/" $name "") }}
{{- end }}
{{- if $image.digest }}
{{- $name }}{{ with $image.tag }}:{{ . }}{{ end }}@{{ $image.digest }}
{{- else }}
{{- $name }}:{{ default .Chart.AppVersion $image.tag }}
{{- end }}
{{- end }}

{{/* Empty for the namespace's default account. */}}
{{- define "pmu-exporter.serviceAccountName" -}}
{{- if .Values.serviceAccountName }}{{ .Values.serviceAccountName }}
{{- else if (.Values.openshift).enabled }}{{ include "pmu-exporter.fullname" . }}
{{- end }}
{{- end }}

{{/* OpenShift's constraints belong to no namespace. */}}
{{- define "pmu-exporter.constraintsName" -}}
{{ .Release.Namespace }}.{{ include "pmu-exporter.fullname" . }}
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
{{- if (.Values.openshift).enabled }}
{{- /* SELinux denies container_t both perf events and BPF. */}}
{{- $context = merge $context (dict "seLinuxOptions" (dict "type" "spc_t")) }}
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
