# docs/deployment.md explains each privilege and mount.

image:
  # Build the Dockerfile, and name here the registry that you pushed it to.
  repository: pmu-exporter
  # Empty takes the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The highest kernel.perf_event_paranoid of the nodes. Up to 2 the pods get CAP_PERFMON and CAP_BPF.
# From 3, the default of Debian and Ubuntu, the kernel asks for CAP_SYS_ADMIN.
perfEventParanoid: 2

# The exporter's config file. A change takes effect without a restart.
config:
  profiles: [basic, cache]
  cgroups:
    select: [root, containers]

# The nodes' CRI socket, such as /run/containerd/containerd.sock, for images and pod labels.
# Whoever can reach it is root on the node. Pod and container names do not need it.
runtimeSocket: ""

# false leaves node_infiniband_* to a node_exporter on the same nodes.
nodeInfinibandMetrics: true

port: 9792
logLevel: info
extraArgs: []

tls:
  # A Secret with tls.crt and tls.key, and with ca.crt for the monitor. Empty serves plain HTTP.
  secretName: ""
  # The name in the certificate. Empty takes the Service's: NAME.NAMESPACE.svc.
  serverName: ""

basicAuth:
  # Each user's bcrypt hash, as from `htpasswd -nB USER`.
  users: {}
  # A Secret with the username and password that the monitor sends.
  secretName: ""

captures:
  # The captures API. It needs basicAuth.users, or else allowUnauthenticated.
  enabled: false
  allowUnauthenticated: false
  maxSizeMiB: 1024

service:
  enabled: true
  annotations: {}

# The name of your kube-prometheus-stack release. That chart selects only the monitors and rules
# whose `release` label holds it.
prometheusRelease: ""

# For the Prometheus Operator. Take one of the two monitors.
podMonitor:
  enabled: false
serviceMonitor:
  enabled: false
scrape:
  interval: 15s
  # Empty takes that of Prometheus, or the interval if that is shorter.
  timeout: ""
  # These follow the chart's own.
  relabelings: []
  metricRelabelings: []
prometheusRule:
  enabled: false

# A ConfigMap for each dashboard, which Grafana's sidecar finds by its label.
dashboards:
  enabled: false
  # Empty takes the release's.
  namespace: ""
  labels:
    grafana_dashboard: "1"
  annotations: {}

# Admits only these peers, and lets nothing out.
networkPolicy:
  enabled: false
  from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: monitoring

# From docs/performance.md: 10,000 cgroups take 4 millicores and 34 MB, and the hook's maps on 192
# CPUs 54 MB more. There is no CPU limit, because a throttled exporter lets the hook's tables overflow.
resources:
  requests:
    cpu: 10m
    memory: 64Mi
  limits:
    memory: 256Mi

probes:
  periodSeconds: 10
  timeoutSeconds: 5

tolerations:
  - operator: Exists
nodeSelector:
  kubernetes.io/os: linux
affinity: {}
priorityClassName: ""
updateStrategy:
  type: RollingUpdate
  rollingUpdate:
    maxUnavailable: 10%
hostNetwork: false
serviceAccountName: ""
podLabels: {}
podAnnotations: {}

# Without `capabilities.add`, it follows from perfEventParanoid.
securityContext:
  privileged: false
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  # A runtime gives added capabilities only to root.
  runAsUser: 0
  capabilities:
    drop: [ALL]
  seccompProfile:
    type: RuntimeDefault

extraVolumes: []
extraVolumeMounts: []
nameOverride: ""
fullnameOverride: ""
