# Each rule keeps a cgroup's labels, so select one cgroup_kind before you sum.
groups:
  - name: pmu-exporter.records
    rules:
      # Cgroups below a container, a step or a service are left out: there can be very many.
      - record: cgroup:container_perf_events:rate5m
        expr: |
          sum without (cpu) (rate(container_perf_events_total{
            cgroup_kind=~"root|pod|container|job|step|service|vm",
            event=~"task-clock|cycles|instructions|llc-misses|branch-misses|dtlb-walks|itlb-walks"}[5m]))

      - record: cgroup:pmu_instructions_per_cycle:ratio_rate5m
        expr: |
          cgroup:container_perf_events:rate5m{event="instructions"}
          / ignoring (event) (cgroup:container_perf_events:rate5m{event="cycles"} > 0)

      - record: cgroup:pmu_misses_per_thousand_instructions:ratio_rate5m
        expr: |
          1000 * cgroup:container_perf_events:rate5m{event=~".+-(misses|walks)"}
          / ignoring (event) group_left () (cgroup:container_perf_events:rate5m{event="instructions"} > 0)

      - record: cgroup:pmu_effective_frequency_hertz:ratio_rate5m
        expr: |
          1e9 * cgroup:container_perf_events:rate5m{event="cycles"}
          / ignoring (event) (cgroup:container_perf_events:rate5m{event="task-clock"} > 0)

      # The dashboards' summaries. The max keeps one of two exporters that see the same container.
      - record: namespace:container_perf_events:rate5m
        expr: |
          sum by (cluster, namespace, event) (max by (cluster, node, id, namespace, event) (
            cgroup:container_perf_events:rate5m{cgroup_kind="container", event=~"task-clock|llc-misses", node!=""}))

      # Only the containers that have both events: some nodes may lack one.
      - record: namespace:pmu_instructions_per_cycle:ratio_rate5m
        expr: |
          sum by (cluster, namespace) (max by (cluster, node, id, namespace) (
            cgroup:container_perf_events:rate5m{cgroup_kind="container", event="instructions", node!=""}
            and ignoring (event) cgroup:container_perf_events:rate5m{cgroup_kind="container", event="cycles"}))
          / (sum by (cluster, namespace) (max by (cluster, node, id, namespace) (
            cgroup:container_perf_events:rate5m{cgroup_kind="container", event="cycles", node!=""}
            and ignoring (event) cgroup:container_perf_events:rate5m{cgroup_kind="container", event="instructions"})) > 0)

      # It also tells the dashboards that a cluster has these rules.
      - record: cluster:pmu_exporter_build_info:count
        expr: count by (cluster) (pmu_exporter_build_info)

      - record: socket:pmu_memory_traffic_bytes:rate5m
        expr: sum without (direction) (rate(pmu_memory_traffic_bytes_total[5m]))

      # An estimate, in watts: no counter measures a cgroup's energy. Pods, steps and `/` are left out, as they
      # would repeat their children. So are the domains that repeat the package: `cores` and `platform`.
      # A node uses one event for all its workloads, or their shares could add up to more than the whole.
      - record: workload:pmu_estimated_energy_joules:rate5m
        expr: |
          sum without (event) (label_replace(
            cgroup:container_perf_events:rate5m{cgroup_kind=~"container|job|service|vm", event=~"cycles|task-clock"}
            / on (job, instance, node, event) group_left () (
              cgroup:container_perf_events:rate5m{cgroup_kind="root", event="cycles"} > 0
              or on (job, instance, node) cgroup:container_perf_events:rate5m{cgroup_kind="root", event="task-clock"} > 0)
            * on (job, instance, node) group_left ()
              sum by (job, instance, node) (rate(pmu_energy_joules_total{domain=~"package|dram"}[5m])),
            "estimated_from", "$1", "event", "(.*)"))
