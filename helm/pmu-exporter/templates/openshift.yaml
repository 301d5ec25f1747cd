{{- if (.Values.openshift).enabled }}
{{- $context := include "pmu-exporter.securityContext" . | fromYaml }}
{{- $constraints := include "pmu-exporter.constraintsName" . }}
{{- $volumes := list "configMap" "emptyDir" "hostPath" "secret" }}
{{- range .Values.extraVolumes }}
{{- $volumes = concat $volumes (omit . "name" | keys) | uniq }}
{{- end }}
{{- $seccomp := default dict $context.seccompProfile }}
{{- $profiles := dict "RuntimeDefault" "runtime/default" "Unconfined" "unconfined" "Localhost" (print "localhost/" $seccomp.localhostProfile) }}
{{- if not .Values.serviceAccountName }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "pmu-exporter.metadata" . | nindent 2 }}
automountServiceAccountToken: false
{{- end }}
---
{{- /* It allows what the pod asks for with these values, and no more. */}}
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata:
  name: {{ $constraints }}
  labels:
    {{- include "pmu-exporter.labels" (list .) | nindent 4 }}
allowHostDirVolumePlugin: true
allowHostIPC: false
allowHostNetwork: {{ default false .Values.hostNetwork }}
allowHostPorts: {{ default false .Values.hostNetwork }}
allowHostPID: {{ or .Values.resctrlMetrics .Values.rdmaMetrics false }}
allowPrivilegedContainer: {{ default false $context.privileged }}
allowPrivilegeEscalation: {{ ne (toString $context.allowPrivilegeEscalation) "false" }}
allowedCapabilities: {{ toJson $context.capabilities.add }}
requiredDropCapabilities: {{ default list $context.capabilities.drop | toJson }}
readOnlyRootFilesystem: {{ default false $context.readOnlyRootFilesystem }}
runAsUser: {type: RunAsAny}
seLinuxContext: {type: RunAsAny}
fsGroup: {type: RunAsAny}
supplementalGroups: {type: RunAsAny}
seccompProfiles: {{ get $profiles (default "RuntimeDefault" $seccomp.type) | list | toJson }}
volumes: {{ toJson $volumes }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "pmu-exporter.metadata" . | nindent 2 }}
rules:
  - apiGroups: [security.openshift.io]
    resources: [securitycontextconstraints]
    resourceNames: [{{ $constraints }}]
    verbs: [use]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "pmu-exporter.metadata" . | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "pmu-exporter.fullname" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "pmu-exporter.serviceAccountName" . }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
