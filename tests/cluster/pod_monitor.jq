# The scrape config that the Prometheus Operator makes of a PodMonitor: its own target labels first,
# and then the monitor's relabelings.
.spec.podMetricsEndpoints[0] as $endpoint
| {
    job_name: "monitor",
    scrape_interval: "15s",
    honor_labels: $endpoint.honorLabels,
    kubernetes_sd_configs: [{role: "pod", kubeconfig_file: env.KUBECONFIG}],
    relabel_configs: [
      (.spec.selector.matchLabels | to_entries[]
       | {action: "keep", regex: .value,
          source_labels: ["__meta_kubernetes_pod_label_" + (.key | gsub("\\W"; "_"))]}),
      {action: "keep", regex: $endpoint.port, source_labels: ["__meta_kubernetes_pod_container_port_name"]},
      {target_label: "namespace", source_labels: ["__meta_kubernetes_namespace"]},
      {target_label: "container", source_labels: ["__meta_kubernetes_pod_container_name"]},
      {target_label: "pod", source_labels: ["__meta_kubernetes_pod_name"]},
      {target_label: "endpoint", replacement: $endpoint.port},
      {target_label: "via", replacement: "monitor"},
      ($endpoint.relabelings[] | with_entries(.key |= gsub("L"; "_l")))
    ]
  }
