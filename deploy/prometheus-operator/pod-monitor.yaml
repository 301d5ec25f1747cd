# Written by scripts/render-manifests from helm/pmu-exporter. Make changes there.
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: pmu-exporter
  namespace: "pmu-exporter"
  labels:
    app.kubernetes.io/instance: pmu-exporter
    app.kubernetes.io/name: pmu-exporter
    app.kubernetes.io/version: 0.1.0
    release: kube-prometheus-stack
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: "pmu-exporter"
      app.kubernetes.io/instance: "pmu-exporter"
  podMetricsEndpoints:
    - port: metrics
      scheme: http
      interval: 15s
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
