# The exporter, Prometheus and Grafana on one Linux machine. Grafana is at http://localhost:3000.
#   docker compose up
#   PMU_CAPABILITY=SYS_ADMIN docker compose up    # where kernel.perf_event_paranoid is above 2
name: pmu-exporter

services:
  pmu-exporter:
    build: ../..
    command:
      - --config.file=/etc/pmu-exporter/config.yaml
      - --path.rootfs=/host
      - --path.sysfs=/host/sys
      - --path.cgroupfs=/host/sys/fs/cgroup
      - --runtime.socket=/host/run/docker.sock
    cap_drop: [ALL]
    cap_add: ["${PMU_CAPABILITY:-PERFMON}", BPF]
    security_opt: ["no-new-privileges:true"]
    read_only: true
    volumes:
      - ./config.yaml:/etc/pmu-exporter/config.yaml:ro
      - /sys:/host/sys:ro
      - /sys/fs/cgroup:/host/sys/fs/cgroup:ro
      # Only the socket knows the containers' names. Whoever can reach it is root on the machine.
      - /var/run/docker.sock:/host/run/docker.sock:ro
    ports: ["127.0.0.1:9792:9792"]
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../../helm/pmu-exporter/rules:/etc/prometheus/rules:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/pmu-exporter.yaml:ro
      - ../../helm/pmu-exporter/dashboards:/usr/share/pmu-exporter/dashboards:ro
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped

volumes:
  prometheus:
