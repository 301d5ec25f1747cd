rule_files: [../../../helm/pmu-exporter/rules/recording.yaml]
# promtool compares exactly, so the values are rounded.
tests:
  - name: CPUs are summed, and a cgroup that does not run has no ratios
    interval: 1m
    input_series:
      - {series: 'container_perf_events_total{id="/a",cgroup_kind="job",cpu="0",event="cycles"}', values: 0+120e9x10}
      - {series: 'container_perf_events_total{id="/a",cgroup_kind="job",cpu="1",event="cycles"}', values: 0+240e9x10}
      - {series: 'container_perf_events_total{id="/a",cgroup_kind="job",cpu="0",event="instructions"}', values: 0+480e9x10}
      - {series: 'container_perf_events_total{id="/a",cgroup_kind="job",cpu="1",event="instructions"}', values: 0+60e9x10}
      - {series: 'container_perf_events_total{id="/a",cgroup_kind="job",cpu="0",event="task-clock"}', values: 0+120e9x10}
      - {series: 'container_perf_events_total{id="/a",cgroup_kind="job",cpu="0",event="llc-misses"}', values: 0+1080e6x10}
      - {series: 'container_perf_events_total{id="/a",cgroup_kind="job",cpu="0",event="dtlb-walks"}', values: 0+270e6x10}
      - {series: 'container_perf_events_total{id="/idle",cgroup_kind="job",event="cycles"}', values: 7x10}
      - {series: 'container_perf_events_total{id="/idle",cgroup_kind="job",event="instructions"}', values: 7x10}
      - {series: 'container_perf_events_total{id="/idle",cgroup_kind="job",event="task-clock"}', values: 7x10}
      - {series: 'container_perf_events_total{id="/idle",cgroup_kind="job",event="llc-misses"}', values: 7x10}
      - {series: 'pmu_memory_traffic_bytes_total{socket="0",direction="read"}', values: 0+600e9x10}
      - {series: 'pmu_memory_traffic_bytes_total{socket="0",direction="write"}', values: 0+300e9x10}
    promql_expr_test:
      - expr: round(cgroup:pmu_instructions_per_cycle:ratio_rate5m, 0.001)
        eval_time: 10m
        exp_samples:
          - {labels: '{id="/a",cgroup_kind="job"}', value: 1.5}
      - expr: round(cgroup:pmu_misses_per_thousand_instructions:ratio_rate5m, 0.001)
        eval_time: 10m
        exp_samples:
          - {labels: '{id="/a",cgroup_kind="job",event="llc-misses"}', value: 2}
          - {labels: '{id="/a",cgroup_kind="job",event="dtlb-walks"}', value: 0.5}
      - expr: round(cgroup:pmu_effective_frequency_hertz:ratio_rate5m, 0.001)
        eval_time: 10m
        exp_samples:
          - {labels: '{id="/a",cgroup_kind="job"}', value: 3e9}
      - expr: round(socket:pmu_memory_traffic_bytes:rate5m, 0.001)
        eval_time: 10m
        exp_samples:
          - {labels: '{socket="0"}', value: 15e9}

  - name: cgroups inside others are left out
    interval: 1m
    input_series:
      - {series: 'container_perf_events_total{id="/a",cgroup_kind="container",event="cycles"}', values: 0+600x10}
      - {series: 'container_perf_events_total{id="/a/b",cgroup_kind="inside",event="cycles"}', values: 0+600x10}
    promql_expr_test:
      - expr: round(cgroup:container_perf_events:rate5m, 0.001)
        eval_time: 10m
        exp_samples:
          - {labels: '{id="/a",cgroup_kind="container",event="cycles"}', value: 10}
