# For machines that run the package, such as a Slurm cluster's.
# The packages put the rules in this directory; in the source they are in helm/pmu-exporter/rules.
rule_files:
  - /usr/share/pmu-exporter/rules/*.yaml

scrape_configs:
  - job_name: pmu-exporter
    scrape_interval: 15s
    static_configs:
      - targets: ["localhost:9792"]
    relabel_configs:
      # The dashboards and rules need the label `node`.
      - source_labels: [__address__]
        regex: '(.+):\d+'
        target_label: node
