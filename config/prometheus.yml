# A Prometheus for a first look at an exporter on the same machine.
scrape_configs:
  - job_name: pmu-exporter
    scrape_interval: 5s
    static_configs:
      - targets: ["localhost:9792"]
