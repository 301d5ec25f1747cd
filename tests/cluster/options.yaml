tls: {secretName: certificate}
basicAuth:
  # The password is "suite".
  users: {prometheus: $2b$04$abcdefghijklmnopqrstuu6ex.wlP2r.oO5IkAxjdn4sPoOFch.fq}
captures: {enabled: true}
runtimeSocket: /run/containerd/containerd.sock
nodeInfinibandMetrics: false
networkPolicy: {enabled: true}
dashboards: {enabled: true}
