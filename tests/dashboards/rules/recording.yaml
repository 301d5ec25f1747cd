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

  - name: energy is shared once, by cycles where the node has them
    interval: 1m
    input_series:
      # 100 + 60 + 40 W. The other two domains repeat these.
      - {series: 'pmu_energy_joules_total{instance="a",socket="0",domain="package"}', values: 0+6000x10}
      - {series: 'pmu_energy_joules_total{instance="a",socket="1",domain="package"}', values: 0+3600x10}
      - {series: 'pmu_energy_joules_total{instance="a",socket="0",domain="dram"}', values: 0+2400x10}
      - {series: 'pmu_energy_joules_total{instance="a",socket="0",domain="cores"}', values: 0+3000x10}
      - {series: 'pmu_energy_joules_total{instance="a",socket="0",domain="platform"}', values: 0+30000x10}
      - {series: 'container_perf_events_total{instance="a",id="/",cgroup_kind="root",event="cycles"}', values: 0+1000x10}
      - {series: 'container_perf_events_total{instance="a",id="/",cgroup_kind="root",event="task-clock"}', values: 0+100x10}
      - {series: 'container_perf_events_total{instance="a",id="/pod",cgroup_kind="pod",event="cycles"}', values: 0+750x10}
      - {series: 'container_perf_events_total{instance="a",id="/pod/web",cgroup_kind="container",event="cycles",cpu="0"}', values: 0+200x10}
      - {series: 'container_perf_events_total{instance="a",id="/pod/web",cgroup_kind="container",event="cycles",cpu="1"}', values: 0+300x10}
      - {series: 'container_perf_events_total{instance="a",id="/pod/web",cgroup_kind="container",event="task-clock"}', values: 0+10x10}
      - {series: 'container_perf_events_total{instance="a",id="/pod/log",cgroup_kind="container",event="cycles"}', values: 0+250x10}
      - {series: 'container_perf_events_total{instance="a",id="/job",cgroup_kind="job",event="cycles"}', values: 0+100x10}
      - {series: 'container_perf_events_total{instance="a",id="/job/step",cgroup_kind="step",event="cycles"}', values: 0+100x10}
      # Its cycles were never measured, and its CPU time must not be set against the others' cycles.
      - {series: 'container_perf_events_total{instance="a",id="/db",cgroup_kind="service",event="task-clock"}', values: 0+80x10}
      # b has no cycles, and those of c read 0.
      - {series: 'pmu_energy_joules_total{instance="b",socket="0",domain="package"}', values: 0+3000x10}
      - {series: 'container_perf_events_total{instance="b",id="/",cgroup_kind="root",event="task-clock"}', values: 0+100x10}
      - {series: 'container_perf_events_total{instance="b",id="/web",cgroup_kind="container",event="task-clock"}', values: 0+20x10}
      - {series: 'pmu_energy_joules_total{instance="c",socket="0",domain="package"}', values: 0+3000x10}
      - {series: 'container_perf_events_total{instance="c",id="/",cgroup_kind="root",event="cycles"}', values: 0+0x10}
      - {series: 'container_perf_events_total{instance="c",id="/",cgroup_kind="root",event="task-clock"}', values: 0+100x10}
      - {series: 'container_perf_events_total{instance="c",id="/vm",cgroup_kind="vm",event="cycles"}', values: 0+0x10}
      - {series: 'container_perf_events_total{instance="c",id="/vm",cgroup_kind="vm",event="task-clock"}', values: 0+60x10}
      # A sidecar on a, which has no energy of its own to share.
      - {series: 'container_perf_events_total{instance="sidecar",id="/",cgroup_kind="root",event="cycles"}', values: 0+1000x10}
      - {series: 'container_perf_events_total{instance="sidecar",id="/pod/web",cgroup_kind="container",event="cycles"}', values: 0+500x10}
    promql_expr_test:
      - expr: round(workload:pmu_estimated_energy_joules:rate5m, 0.001)
        eval_time: 10m
        exp_samples:
          - {labels: '{instance="a",id="/pod/web",cgroup_kind="container",estimated_from="cycles"}', value: 100}
          - {labels: '{instance="a",id="/pod/log",cgroup_kind="container",estimated_from="cycles"}', value: 50}
          - {labels: '{instance="a",id="/job",cgroup_kind="job",estimated_from="cycles"}', value: 20}
          - {labels: '{instance="b",id="/web",cgroup_kind="container",estimated_from="task-clock"}', value: 10}
          - {labels: '{instance="c",id="/vm",cgroup_kind="vm",estimated_from="task-clock"}', value: 30}

  - name: a namespace has each container once, and its IPC only those with both events
    interval: 1m
    input_series:
      - {series: 'container_perf_events_total{cluster="east",cgroup_kind="container",namespace="shop",node="a",id="/1",event="task-clock"}', values: 0+60x10}
      - {series: 'container_perf_events_total{cluster="east",cgroup_kind="container",namespace="shop",node="a",id="/1",event="task-clock",job="sidecar"}', values: 0+60x10}
      - {series: 'container_perf_events_total{cluster="east",cgroup_kind="container",namespace="shop",node="b",id="/1",event="task-clock"}', values: 0+120x10}
      - {series: 'container_perf_events_total{cluster="east",cgroup_kind="container",namespace="shop",node="a",id="/1",event="cycles"}', values: 0+60x10}
      - {series: 'container_perf_events_total{cluster="east",cgroup_kind="container",namespace="shop",node="a",id="/1",event="instructions"}', values: 0+120x10}
      - {series: 'container_perf_events_total{cluster="east",cgroup_kind="container",namespace="shop",node="b",id="/1",event="cycles"}', values: 0+600x10}
      - {series: 'container_perf_events_total{cluster="east",cgroup_kind="container",namespace="shop",node="c",id="/1",event="instructions"}', values: 0+600x10}
      - {series: 'container_perf_events_total{cluster="east",cgroup_kind="pod",namespace="shop",node="a",id="/p",event="task-clock"}', values: 0+60x10}
      - {series: 'pmu_exporter_build_info{cluster="east",node="a"}', values: 1x10}
      - {series: 'pmu_exporter_build_info{cluster="east",node="b"}', values: 1x10}
    promql_expr_test:
      - expr: round(namespace:container_perf_events:rate5m, 0.001)
        eval_time: 10m
        exp_samples:
          - {labels: '{cluster="east",namespace="shop",event="task-clock"}', value: 3}
      - expr: round(namespace:pmu_instructions_per_cycle:ratio_rate5m, 0.001)
        eval_time: 10m
        exp_samples:
          - {labels: '{cluster="east",namespace="shop"}', value: 2}
      - expr: round(cluster:pmu_exporter_build_info:count, 1)
        eval_time: 10m
        exp_samples:
          - {labels: '{cluster="east"}', value: 2}
