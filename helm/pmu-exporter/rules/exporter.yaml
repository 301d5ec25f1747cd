groups:
  - name: pmu-exporter.health
    rules:
      # What a host lacks of a profile is no fault, and neither is a pause, an engine that cannot measure waits,
      # or a CPU or an adapter without some of its counters.
      - alert: PmuEventNotCounted
        expr: |
          pmu_exporter_event_up{reason!="paused"} == 0
          unless pmu_exporter_event_up{profile!="", reason=~"no_pmu|not_supported|reads_zero"}
          unless pmu_exporter_event_up{scope=~"scheduler|resctrl|rdma", reason="not_supported"}
        for: 15m
        labels: {severity: warning}
        annotations:
          runbook_url: docs/runbooks.md#pmueventnotcounted
          summary: An event is not counted.
          description: >-
            {{ or $labels.node $labels.instance }} does not count {{ $labels.event }}: {{ $labels.reason }}.
            Run `pmu-exporter check` there for the remedy.

      # Cgroups weigh as much as they count, so one that barely ran raises no alarm. The sum is of
      # what was not measured, because `scaling_ratio: inexact` leaves out the ratios that are 1.
      - alert: PmuHeavyMultiplexing
        expr: |
          min by (node, instance, event) (
            1 - sum by (node, instance, event, cgroup_kind) (
                  rate(container_perf_events_total{cgroup_kind=~"root|container|job|service|vm"}[5m])
                  * (1 - container_perf_events_scaling_ratio))
              / sum by (node, instance, event, cgroup_kind) (
                  rate(container_perf_events_total{cgroup_kind=~"root|container|job|service|vm"}[5m]))
            or container_perf_uncore_events_scaling_ratio
          ) < 0.25
        for: 30m
        labels: {severity: info}
        annotations:
          runbook_url: docs/runbooks.md#pmuheavymultiplexing
          summary: An event's counts are mostly estimated.
          description: >-
            {{ or $labels.node $labels.instance }} measures {{ $labels.event }} for
            {{ $value | humanizePercentage }} of the time. Count fewer events, or raise overhead.budget.

      - alert: PmuCgroupsDropped
        expr: pmu_exporter_dropped_cgroups > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          runbook_url: docs/runbooks.md#pmucgroupsdropped
          summary: Some cgroups have no series.
          description: >-
            {{ or $labels.node $labels.instance }} counts {{ $value }} cgroups only in their ancestors:
            {{ $labels.reason }}. Raise that limit, or select fewer cgroups.

      - alert: PmuResctrlUnmonitored
        expr: count by (node, instance, reason) (pmu_exporter_resctrl_unmonitored) > 0
        for: 15m
        labels: {severity: info}
        annotations:
          runbook_url: docs/runbooks.md#pmuresctrlunmonitored
          summary: Some workloads have no series for cache and memory bandwidth.
          description: >-
            {{ or $labels.node $labels.instance }} does not monitor {{ $value }} workloads: {{ $labels.reason }}.
            pmu_exporter_resctrl_unmonitored names them.

      - alert: PmuResctrlValuesUnread
        expr: pmu_exporter_resctrl_unread_values > 0
        for: 30m
        labels: {severity: info}
        annotations:
          runbook_url: docs/runbooks.md#pmuresctrlvaluesunread
          summary: The kernel gives no value for some counters of cache and memory bandwidth.
          description: >-
            {{ or $labels.node $labels.instance }} lacks {{ $value }} values: {{ $labels.reason }}.
            The CPU may track fewer groups than it offers, so monitor fewer workloads.

      - alert: PmuConfigInvalid
        expr: pmu_exporter_config_last_reload_successful == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          runbook_url: docs/runbooks.md#pmuconfiginvalid
          summary: The exporter cannot apply its config.
          description: >-
            {{ or $labels.node $labels.instance }} runs an earlier config, and may not start with this one.
            Its log has the error.

      - alert: PmuCollectorFailing
        expr: pmu_exporter_collector_success == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          runbook_url: docs/runbooks.md#pmucollectorfailing
          summary: A collector cannot read its source.
          description: >-
            The {{ $labels.collector }} collector fails on {{ or $labels.node $labels.instance }}.
            Its log has the error.
