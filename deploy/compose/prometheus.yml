global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules/*.yaml

scrape_configs:
  - job_name: pmu-exporter
    static_configs:
      - targets: ["pmu-exporter:9792"]
        labels: {node: localhost}
