rule_files: [../../../helm/pmu-exporter/rules/exporter.yaml]
tests:
  - name: faults
    interval: 1m
    input_series:
      - {series: 'pmu_exporter_event_up{node="a",event="cycles",reason="no_pmu"}', values: 0x40}
      - {series: 'pmu_exporter_event_up{instance="b:9792",event="cycles",profile="basic",reason="permission"}', values: 0x40}
      - {series: 'pmu_exporter_event_up{node="a",scope="scheduler",event="cpu-wait",reason="permission"}', values: 0x40}
      - {series: 'container_perf_events_total{node="a",id="/",cgroup_kind="root",event="flops"}', values: 0+6000x40}
      - {series: 'container_perf_events_total{node="a",id="/j",cgroup_kind="job",event="flops"}', values: 0+600x40}
      - {series: 'container_perf_events_scaling_ratio{node="a",id="/j",cgroup_kind="job",event="flops"}', values: 0.125x40}
      - {series: 'container_perf_uncore_events_scaling_ratio{node="a",pmu="cha_0",event="snoops"}', values: 0.2x40}
      - {series: 'pmu_exporter_dropped_cgroups{node="a",reason="cgroups_max"}', values: 12x40}
      - {series: 'pmu_exporter_config_last_reload_successful{node="a"}', values: 0x40}
      - {series: 'pmu_exporter_collector_success{node="a",collector="infiniband"}', values: 0x40}
      - {series: 'pmu_exporter_event_up{node="a",scope="rdma",event="namespaces",reason="permission"}', values: 0x40}
      - {series: 'pmu_exporter_resctrl_unmonitored{node="a",id="/a",reason="no_ids"}', values: 1x40}
      - {series: 'pmu_exporter_resctrl_unmonitored{node="a",id="/b",reason="no_ids"}', values: _x15 1x25}
      - {series: 'pmu_exporter_resctrl_unread_values{node="a",reason="unavailable"}', values: 6x40}
    alert_rule_test:
      - alertname: PmuResctrlUnmonitored
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: info, node: a, reason: no_ids}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmuresctrlunmonitored
              summary: Some workloads have no series for cache and memory bandwidth.
              description: 'a does not monitor 2 workloads: no_ids. pmu_exporter_resctrl_unmonitored names them.'
      - alertname: PmuResctrlValuesUnread
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: info, node: a, reason: unavailable}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmuresctrlvaluesunread
              summary: The kernel gives no value for some counters of cache and memory bandwidth.
              description: 'a lacks 6 values: unavailable. The CPU may track fewer groups than it offers, so monitor fewer workloads.'
      - alertname: PmuEventNotCounted
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, node: a, event: cycles, reason: no_pmu}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmueventnotcounted
              summary: An event is not counted.
              description: 'a does not count cycles: no_pmu. Run `pmu-exporter check` there for the remedy.'
          - exp_labels: {severity: warning, instance: 'b:9792', event: cycles, profile: basic, reason: permission}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmueventnotcounted
              summary: An event is not counted.
              description: 'b:9792 does not count cycles: permission. Run `pmu-exporter check` there for the remedy.'
          - exp_labels: {severity: warning, node: a, scope: scheduler, event: cpu-wait, reason: permission}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmueventnotcounted
              summary: An event is not counted.
              description: 'a does not count cpu-wait: permission. Run `pmu-exporter check` there for the remedy.'
          - exp_labels: {severity: warning, node: a, scope: rdma, event: namespaces, reason: permission}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmueventnotcounted
              summary: An event is not counted.
              description: 'a does not count namespaces: permission. Run `pmu-exporter check` there for the remedy.'
      - alertname: PmuHeavyMultiplexing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: info, node: a, event: flops}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmuheavymultiplexing
              summary: An event's counts are mostly estimated.
              description: a measures flops for 12.5% of the time. Count fewer events, or raise overhead.budget.
          - exp_labels: {severity: info, node: a, event: snoops}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmuheavymultiplexing
              summary: An event's counts are mostly estimated.
              description: a measures snoops for 20% of the time. Count fewer events, or raise overhead.budget.
      - alertname: PmuCgroupsDropped
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, node: a, reason: cgroups_max}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmucgroupsdropped
              summary: Some cgroups have no series.
              description: 'a counts 12 cgroups only in their ancestors: cgroups_max. Raise that limit, or select fewer cgroups.'
      - alertname: PmuConfigInvalid
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, node: a}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmuconfiginvalid
              summary: The exporter cannot apply its config.
              description: a runs an earlier config, and may not start with this one. Its log has the error.
      - alertname: PmuCollectorFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, node: a, collector: infiniband}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmucollectorfailing
              summary: A collector cannot read its source.
              description: The infiniband collector fails on a. Its log has the error.

  - name: what a host lacks of a profile, a pause, mild multiplexing and passing trouble
    interval: 1m
    input_series:
      - {series: 'pmu_exporter_event_up{event="task-clock"}', values: 1x40}
      - {series: 'pmu_exporter_event_up{event="cycles",profile="basic",reason="no_pmu"}', values: 0x40}
      - {series: 'pmu_exporter_event_up{event="flops",profile="flops",reason="not_supported"}', values: 0x40}
      - {series: 'pmu_exporter_event_up{event="llc-misses",profile="cache",reason="reads_zero"}', values: 0x40}
      - {series: 'pmu_exporter_event_up{scope="scheduler",event="cpu-wait",reason="not_supported"}', values: 0x40}
      - {series: 'pmu_exporter_event_up{event="r01c2",reason="paused"}', values: 0x40}
      - {series: 'container_perf_events_total{id="/",cgroup_kind="root",event="cycles"}', values: 0+6000x40}
      - {series: 'container_perf_events_scaling_ratio{id="/",cgroup_kind="root",event="cycles"}', values: 0.5x40}
      # The busy job is exact, and so has no ratio. The other barely runs.
      - {series: 'container_perf_events_total{id="/busy",cgroup_kind="job",event="cycles"}', values: 0+5000x40}
      - {series: 'container_perf_events_total{id="/rare",cgroup_kind="job",event="cycles"}', values: 0+5x40}
      - {series: 'container_perf_events_scaling_ratio{id="/rare",cgroup_kind="job",event="cycles"}', values: 0.01x40}
      - {series: 'container_perf_events_total{id="/idle",cgroup_kind="service",event="cycles"}', values: 9x40}
      - {series: 'container_perf_events_scaling_ratio{id="/idle",cgroup_kind="service",event="cycles"}', values: 0.01x40}
      - {series: 'container_perf_uncore_events_scaling_ratio{event="snoops"}', values: 0.5x40}
      - {series: 'pmu_exporter_dropped_cgroups{reason="cgroups_max"}', values: _x35 3x5}
      - {series: pmu_exporter_config_last_reload_successful, values: 1x35 0x4}
      - {series: 'pmu_exporter_collector_success{collector="core"}', values: 1x35 0x4}
      - {series: 'pmu_exporter_event_up{scope="rdma",event="counter-sets",reason="not_supported"}', values: 0x40}
      - {series: 'pmu_exporter_event_up{scope="resctrl",event="mbm_local_bytes",reason="not_supported"}', values: 0x40}
      - {series: 'pmu_exporter_resctrl_unmonitored{id="/a",reason="limbo"}', values: _x35 1x5}
      - {series: 'pmu_exporter_resctrl_unread_values{reason="unavailable"}', values: 0x35 2x4}
    alert_rule_test:
      - {alertname: PmuResctrlUnmonitored, eval_time: 40m, exp_alerts: []}
      - {alertname: PmuResctrlValuesUnread, eval_time: 40m, exp_alerts: []}
      - {alertname: PmuEventNotCounted, eval_time: 40m, exp_alerts: []}
      - {alertname: PmuHeavyMultiplexing, eval_time: 40m, exp_alerts: []}
      - {alertname: PmuCgroupsDropped, eval_time: 40m, exp_alerts: []}
      - {alertname: PmuConfigInvalid, eval_time: 40m, exp_alerts: []}
      - {alertname: PmuCollectorFailing, eval_time: 40m, exp_alerts: []}
