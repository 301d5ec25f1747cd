{{- $web := include "pmu-exporter.webConfig" . }}
{{- $captures := .Values.captures }}
{{- $final := int .Values.finalScrapeSeconds }}
{{- if and $captures.enabled (not .Values.basicAuth.users) (not $captures.allowUnauthenticated) }}
{{- fail "captures.enabled would let any pod count any other: set basicAuth.users, or else captures.allowUnauthenticated" }}
{{- end }}
{{- if and .Values.resctrlMetrics (dig "runAsUser" 0 (default dict .Values.securityContext) | int) }}
{{- fail "resctrlMetrics needs securityContext.runAsUser=0: the kernel lets only root move other users' threads" }}
{{- end }}
{{- $annotations := deepCopy (default dict .Values.podAnnotations) }}
{{- if and .Values.rdmaMetrics (not (include "pmu-exporter.hasAppArmorField" .)) }}
{{- $annotations = merge $annotations (dict "container.apparmor.security.beta.kubernetes.io/pmu-exporter" "unconfined") }}
{{- end }}
{{- if (.Values.openshift).enabled }}
{{- $annotations = merge $annotations (dict "openshift.io/required-scc" (include "pmu-exporter.constraintsName" .)) }}
{{- end }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  {{- include "pmu-exporter.metadata" . | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "pmu-exporter.selector" . | nindent 6 }}
  updateStrategy:
    {{- toYaml .Values.updateStrategy | nindent 4 }}
  template:
    {{- /* Nothing here may depend on `config`: the exporter reloads it, and keeps its totals. */}}
    metadata:
      labels:
        {{- include "pmu-exporter.withSelector" (list . .Values.commonLabels .Values.podLabels) | nindent 8 }}
      {{- if or $web $annotations }}
      annotations:
        {{- if $web }}
        checksum/web-config: {{ sha256sum $web }}
        {{- end }}
        {{- with $annotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ max 30 (add $final 10) }}
      {{- if or .Values.resctrlMetrics .Values.rdmaMetrics }}
      hostPID: true
      {{- end }}
      {{- with include "pmu-exporter.serviceAccountName" . }}
      {{- toYaml (dict "serviceAccountName" .) | nindent 6 }}
      {{- end }}
      {{- range $key := list "priorityClassName" "hostNetwork" "nodeSelector" "affinity" "tolerations" }}
      {{- with get $.Values $key }}
      {{- toYaml (dict $key .) | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: pmu-exporter
          image: {{ include "pmu-exporter.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --config.file=/etc/pmu-exporter/config/config.yaml
            - --web.listen-address=:{{ .Values.port }}
            - --path.rootfs=/host
            - --path.sysfs=/host/sys
            - --path.cgroupfs=/host/sys/fs/cgroup
            - --log.level={{ .Values.logLevel }}
            {{- if $final }}
            - --web.final-scrape-timeout={{ $final }}s
            {{- end }}
            {{- if $web }}
            - --web.config.file=/etc/pmu-exporter/web/web.yaml
            {{- end }}
            {{- with .Values.runtimeSocket }}
            - {{ printf "--runtime.socket=/runtime/%s" (base .) | quote }}
            {{- end }}
            {{- if not .Values.nodeInfinibandMetrics }}
            - --no-collector.infiniband.node-metrics
            {{- end }}
            {{- if .Values.resctrlMetrics }}
            - --collector.resctrl
            - --path.resctrl=/resctrl
            {{- end }}
            {{- if .Values.rdmaMetrics }}
            - --collector.rdma
            {{- end }}
            {{- if $captures.enabled }}
            - --web.enable-captures
            - --captures.max-size={{ int64 $captures.maxSizeMiB }}MiB
            {{- if $captures.allowUnauthenticated }}
            - --web.allow-unauthenticated-captures
            {{- end }}
            {{- end }}
            {{- with .Values.extraArgs }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: metrics
              containerPort: {{ .Values.port }}
          readinessProbe:
            {{- include "pmu-exporter.probe" (dict "chart" . "path" "/-/ready") | nindent 12 }}
          livenessProbe:
            {{- include "pmu-exporter.probe" (dict "chart" . "path" "/-/healthy") | nindent 12 }}
            failureThreshold: 6
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- include "pmu-exporter.securityContext" . | nindent 12 }}
          volumeMounts:
            - name: config
              mountPath: /etc/pmu-exporter/config
              readOnly: true
            - name: sys
              mountPath: /host/sys
              {{- include "pmu-exporter.readOnly" . | nindent 14 }}
            - name: cgroup
              mountPath: /host/sys/fs/cgroup
              {{- include "pmu-exporter.readOnly" . | nindent 14 }}
            - name: pod-logs
              mountPath: /host/var/log/pods
              readOnly: true
            - name: container-logs
              mountPath: /host/var/log/containers
              readOnly: true
            {{- if $web }}
            - name: web
              mountPath: /etc/pmu-exporter/web
              readOnly: true
            {{- end }}
            {{- if .Values.tls.secretName }}
            - name: tls
              mountPath: /etc/pmu-exporter/tls
              readOnly: true
            {{- end }}
            {{- if .Values.runtimeSocket }}
            - name: runtime
              mountPath: /runtime
              readOnly: true
              {{- /* Otherwise this pod would pin the file systems of the containers that it saw. */}}
              mountPropagation: HostToContainer
            {{- end }}
            {{- if .Values.resctrlMetrics }}
            {{- /* Not under /sys/fs, where AppArmor denies writes. The node may mount it after the pod starts. */}}
            - name: resctrl
              mountPath: /resctrl
              mountPropagation: HostToContainer
            {{- end }}
            {{- if $captures.enabled }}
            - name: captures
              mountPath: /var/lib/pmu-exporter
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap:
            name: {{ include "pmu-exporter.fullname" . }}
        - name: sys
          hostPath: {path: /sys, type: Directory}
        - name: cgroup
          hostPath: {path: /sys/fs/cgroup, type: Directory}
        - name: pod-logs
          hostPath: {path: /var/log/pods, type: Directory}
        - name: container-logs
          hostPath: {path: /var/log/containers, type: Directory}
        {{- if $web }}
        - name: web
          secret:
            secretName: {{ include "pmu-exporter.fullname" . }}-web
        {{- end }}
        {{- with .Values.tls.secretName }}
        - name: tls
          secret:
            secretName: {{ quote . }}
        {{- end }}
        {{- with .Values.runtimeSocket }}
        {{- /* The directory, because a runtime that restarts makes a new socket. */}}
        - name: runtime
          hostPath: {path: {{ dir . | quote }}, type: Directory}
        {{- end }}
        {{- if .Values.resctrlMetrics }}
        {{- /* Every node has /sys/fs, but that would make the cgroups and pinned BPF objects writable too. */}}
        - name: resctrl
          hostPath: {path: /sys/fs/resctrl, type: Directory}
        {{- end }}
        {{- if $captures.enabled }}
        - name: captures
          emptyDir: {}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
