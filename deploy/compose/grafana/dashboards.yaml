apiVersion: 1
providers:
  - name: pmu-exporter
    folder: pmu-exporter
    type: file
    options:
      path: /usr/share/pmu-exporter/dashboards
