# For a Prometheus in the cluster, without the operator. It must be allowed to list and watch pods.
# The dashboards and rules need the label `node`. Add no `namespace`, `pod` or `container` of the
# target: the exporter gives the workload's, and the machine's series would inherit the target's.
scrape_configs:
  - job_name: pmu-exporter
    scrape_interval: 15s
    honor_labels: true
    kubernetes_sd_configs:
      - role: pod
    relabel_configs:
      - action: keep
        source_labels:
          - __meta_kubernetes_pod_label_app_kubernetes_io_name
          - __meta_kubernetes_pod_container_port_name
        regex: pmu-exporter;metrics
      - source_labels: [__meta_kubernetes_pod_node_name]
        target_label: node
      - source_labels: [__meta_kubernetes_pod_node_name]
        target_label: instance

  - job_name: pmu-exporter-sidecars
    scrape_interval: 15s
    honor_labels: true
    kubernetes_sd_configs:
      - role: pod
    relabel_configs:
      - action: keep
        source_labels: [__meta_kubernetes_pod_container_port_name]
        regex: pmu-metrics
      - source_labels: [__meta_kubernetes_pod_node_name]
        target_label: node
