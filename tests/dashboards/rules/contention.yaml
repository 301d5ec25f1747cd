rule_files:
  - ../../../helm/pmu-exporter/rules/recording.yaml
  - ../../../helm/pmu-exporter/rules/contention.yaml
group_eval_order: [pmu-exporter.records, pmu-exporter.waits, pmu-exporter.suspects]
tests:
  - name: a container, a job and a service wait
    interval: 1m
    input_series:
      - series: 'pmu_cpu_wait_seconds_total{node="a",instance="a",id="/redis",cgroup_kind="container",namespace="shop",pod="redis-0",container="redis",cause="contention"}'
        values: 0+30x30
      - series: 'container_perf_events_total{node="a",instance="a",id="/redis",cgroup_kind="container",namespace="shop",pod="redis-0",container="redis",event="task-clock"}'
        values: 0+30e9x30
      - series: 'pmu_cpu_contention_seconds_total{node="a",instance="a",id="/redis",culprit_id="/b",culprit_namespace="batch",culprit_pod="report-0",culprit_container="main"}'
        values: 0+15x30
      - series: 'pmu_cpu_contention_seconds_total{node="a",instance="a",id="/redis",culprit_id="/j",culprit_slurm_job_id="17"}'
        values: 0+3x30
      - series: 'pmu_cpu_contention_seconds_total{node="a",instance="a",id="/redis",culprit_id="/d",culprit_name="builder"}'
        values: 0+7.5x30
      - series: 'pmu_cpu_contention_seconds_total{node="a",instance="a",id="/redis",culprit_id="/fourth"}'
        values: 0+1x30
      - series: 'pmu_cpu_contention_seconds_total{node="c",instance="c",id="/redis",culprit_id="/elsewhere"}'
        values: 0+60x30
      # Its parents repeat it, and raise no alert.
      - series: 'pmu_cpu_wait_seconds_total{node="a",instance="a",id="/pod",cgroup_kind="pod",cause="contention"}'
        values: 0+30x30
      - series: 'pmu_cpu_wait_seconds_total{node="a",instance="a",id="/",cgroup_kind="root",cause="contention"}'
        values: 0+30x30
      # No node, no task-clock, a backslash in its id, and two culprits that take turns in the lead.
      - series: 'pmu_cpu_wait_seconds_total{instance="b:9792",id="/my\\x2ddb.service",cgroup_kind="service",unit="db.service",cause="contention"}'
        values: 0+120x30
      - series: 'pmu_cpu_contention_seconds_total{instance="b:9792",id="/my\\x2ddb.service",culprit_id="/c",culprit_unit="cron.service"}'
        values: 0+90x10 930+30x9 1290+90x9
      - series: 'pmu_cpu_contention_seconds_total{instance="b:9792",id="/my\\x2ddb.service",culprit_id="/plain"}'
        values: 0+30x10 390+90x9 1230+30x9
      # None of its pairs is reported.
      - series: 'pmu_cpu_wait_seconds_total{node="a",instance="a",id="/job",cgroup_kind="job",slurm_job_id="18",cause="contention"}'
        values: 0+15x30
      - series: 'pmu_cpu_wait_seconds_total{node="a",instance="a",id="/job",cgroup_kind="job",slurm_job_id="18",cause="throttled"}'
        values: 0+45x30
    promql_expr_test:
      - expr: round(cgroup:pmu_cpu_wait_seconds:rate5m, 0.001) > 1
        eval_time: 30m
        exp_samples:
          - {labels: '{instance="b:9792",id="/my\\x2ddb.service",cgroup_kind="service",unit="db.service",cause="contention"}', value: 2}
      - expr: round(pair:pmu_cpu_contention_seconds:rate5m, 0.001) == 1
        eval_time: 30m
        exp_samples:
          - {labels: '{node="c",instance="c",id="/redis",culprit_id="/elsewhere"}', value: 1}
    alert_rule_test:
      - alertname: PmuCpuContention
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, node: a, instance: a, id: /redis, cgroup_kind: container, namespace: shop,
                         pod: redis-0, container: redis}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmucpucontention
              summary: &held A workload waits for a CPU that its neighbours hold.
              description: >-
                shop/redis-0/redis on a waits 500ms each second for a CPU that others hold.
                Most of all: batch/report-0/main (250ms), builder (125ms), job 17 (50ms).
          - exp_labels: {severity: warning, instance: 'b:9792', id: '/my\x2ddb.service', cgroup_kind: service, unit: db.service}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmucpucontention
              summary: *held
              description: >-
                db.service on b:9792 waits 2s each second for a CPU that others hold.
                Most of all: cron.service (1.5s), /plain (500ms).
          - exp_labels: {severity: warning, node: a, instance: a, id: /job, cgroup_kind: job, slurm_job_id: 18}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmucpucontention
              summary: *held
              description: >-
                job 18 on a waits 250ms each second for a CPU that others hold.
                None of them is among the node's worst pairs; raise scheduler.max_pairs.
      - alertname: PmuCpuThrottled
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: info, node: a, instance: a, id: /job, cgroup_kind: job, slurm_job_id: 18}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmucputhrottled
              summary: A workload waits because of a CPU limit.
              description: >-
                job 18 on a waits 750ms each second because its CPU limit, or a parent's, is used up.
                No neighbour causes this.

  - name: little waiting, little for its size, waiting for itself, and a passing burst
    interval: 1m
    input_series:
      - series: 'pmu_cpu_wait_seconds_total{id="/small",cgroup_kind="container",cause="contention"}'
        values: 0+3x30
      - series: 'pmu_cpu_wait_seconds_total{id="/large",cgroup_kind="container",cause="contention"}'
        values: 0+60x30
      - series: 'pmu_cpu_wait_seconds_total{id="/burst",cgroup_kind="container",cause="contention"}'
        values: 0x22 60+60x7
      - series: 'pmu_cpu_wait_seconds_total{id="/small",cgroup_kind="container",cause="throttled"}'
        values: 0+3x30
      - series: 'pmu_cpu_wait_seconds_total{id="/large",cgroup_kind="container",cause="throttled"}'
        values: 0+60x30
      - series: 'pmu_cpu_wait_seconds_total{id="/burst",cgroup_kind="container",cause="throttled"}'
        values: 0x22 60+60x7
      - series: 'container_perf_events_total{id="/large",cgroup_kind="container",event="task-clock"}'
        values: 0+960e9x30
      - series: 'pmu_cpu_wait_seconds_total{id="/threads",cgroup_kind="container",cause="self"}'
        values: 0+600x30
    alert_rule_test:
      - {alertname: PmuCpuContention, eval_time: 30m, exp_alerts: []}
      - {alertname: PmuCpuThrottled, eval_time: 30m, exp_alerts: []}

  - name: after two hours the IPC of one replica halves
    interval: 1m
    input_series:
      - series: 'container_perf_events_total{node="a",id="/web-x2k4q",cgroup_kind="container",namespace="shop",pod="web-x2k4q",container="main",event="cycles"}'
        values: 0+6e10x150
      - series: 'container_perf_events_total{node="a",id="/web-x2k4q",cgroup_kind="container",namespace="shop",pod="web-x2k4q",container="main",event="instructions"}'
        values: 0+1.2e11x120 1.446e13+6e10x29
      - series: 'container_perf_events_total{node="a",id="/web-x2k4q",cgroup_kind="container",namespace="shop",pod="web-x2k4q",container="main",event="llc-misses"}'
        values: 0+6e07x120 1.26e10+5.4e09x29
      # On a slower CPU, it always had the IPC that the first has now.
      - series: 'container_perf_events_total{node="b",id="/web-m7n2p",cgroup_kind="container",namespace="shop",pod="web-m7n2p",container="main",event="cycles"}'
        values: 0+6e10x150
      - series: 'container_perf_events_total{node="b",id="/web-m7n2p",cgroup_kind="container",namespace="shop",pod="web-m7n2p",container="main",event="instructions"}'
        values: 0+6e10x150
      # A StatefulSet, where no misses are counted.
      - series: 'container_perf_events_total{node="c",id="/db-0",cgroup_kind="container",namespace="shop",pod="db-0",container="main",event="cycles"}'
        values: 0+6e10x150
      - series: 'container_perf_events_total{node="c",id="/db-0",cgroup_kind="container",namespace="shop",pod="db-0",container="main",event="instructions"}'
        values: 0+1.2e11x120 1.446e13+6e10x29
      - series: 'container_perf_events_total{node="b",id="/db-1",cgroup_kind="container",namespace="shop",pod="db-1",container="main",event="cycles"}'
        values: 0+6e10x150
      - series: 'container_perf_events_total{node="b",id="/db-1",cgroup_kind="container",namespace="shop",pod="db-1",container="main",event="instructions"}'
        values: 0+1.2e11x150
      # Neighbours: one rose, one is new, one always missed most, and one is on another node.
      - series: 'container_perf_events_total{node="a",id="/crunch-0",cgroup_kind="container",namespace="batch",pod="crunch-0",container="main",event="llc-misses"}'
        values: 0+6e08x120 7.56e10+3.6e09x29
      - series: 'container_perf_events_total{node="a",id="/backup",cgroup_kind="service",unit="backup.service",event="llc-misses"}'
        values: _x130 0+1200e6x20
      - series: 'container_perf_events_total{node="a",id="/steady-0",cgroup_kind="container",namespace="batch",pod="steady-0",container="main",event="llc-misses"}'
        values: 0+3e10x120 3.633e12+3.3e10x29
      - series: 'container_perf_events_total{node="b",id="/far-0",cgroup_kind="container",namespace="batch",pod="far-0",container="main",event="llc-misses"}'
        values: 0+6e08x120 1.26e11+5.4e10x29
    promql_expr_test:
      - expr: round(container:pmu_instructions_per_cycle:ratio_to_past, 0.001) and on (owner) label_replace(vector(1), "owner", "web", "", "")
        eval_time: 140m
        exp_samples:
          - {labels: &fell '{node="a",id="/web-x2k4q",namespace="shop",pod="web-x2k4q",container="main",owner="web"}', value: 0.5}
          - {labels: &held_up '{node="b",id="/web-m7n2p",namespace="shop",pod="web-m7n2p",container="main",owner="web"}', value: 1}
      - expr: round(container:pmu_instructions_per_cycle:ratio_to_replicas, 0.001) and on (owner) label_replace(vector(1), "owner", "web", "", "")
        eval_time: 140m
        exp_samples:
          - {labels: *fell, value: 0.5}
          - {labels: *held_up, value: 2}
      - expr: round(cgroup:pmu_llc_misses:rise_rate5m, 1) < 30e6
        eval_time: 140m
        exp_samples:
          - {labels: '{node="a",id="/backup",cgroup_kind="service",unit="backup.service"}', value: 20e6}
    alert_rule_test:
      - {alertname: PmuIpcFell, eval_time: 120m, exp_alerts: []}
      - alertname: PmuIpcFell
        eval_time: 140m
        exp_alerts:
          - exp_labels: {severity: info, node: a, id: /web-x2k4q, namespace: shop, pod: web-x2k4q, container: main, owner: web}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmuipcfell
              summary: &ipc A container's IPC fell, and that of its replicas did not.
              description: >-
                shop/web-x2k4q/main on a runs at 50% of its usual IPC. Suspects, not proof, by the rise in their LLC misses:
                batch/crunch-0/main (+50M/s), backup.service (+20M/s).
          - exp_labels: {severity: info, node: c, id: /db-0, namespace: shop, pod: db-0, container: main, owner: db}
            exp_annotations:
              runbook_url: docs/runbooks.md#pmuipcfell
              summary: *ipc
              description: >-
                shop/db-0/main on c runs at 50% of its usual IPC.
                No neighbour's LLC misses rose, or the cache profile is not counted.

  - name: falls that point at no neighbour
    interval: 1m
    input_series:
      # All replicas fall together.
      - series: 'container_perf_events_total{node="a",id="/web-x2k4q",cgroup_kind="container",namespace="shop",pod="web-x2k4q",container="main",event="cycles"}'
        values: 0+6e10x150
      - series: 'container_perf_events_total{node="a",id="/web-x2k4q",cgroup_kind="container",namespace="shop",pod="web-x2k4q",container="main",event="instructions"}'
        values: 0+1.2e11x120 1.446e13+6e10x29
      - series: 'container_perf_events_total{node="b",id="/web-m7n2p",cgroup_kind="container",namespace="shop",pod="web-m7n2p",container="main",event="cycles"}'
        values: 0+6e10x150
      - series: 'container_perf_events_total{node="b",id="/web-m7n2p",cgroup_kind="container",namespace="shop",pod="web-m7n2p",container="main",event="instructions"}'
        values: 0+1.8e11x120 2.169e13+9e10x29
      # It has no replica.
      - series: 'container_perf_events_total{node="a",id="/alone-0",cgroup_kind="container",namespace="shop",pod="alone-0",container="main",event="cycles"}'
        values: 0+6e10x150
      - series: 'container_perf_events_total{node="a",id="/alone-0",cgroup_kind="container",namespace="shop",pod="alone-0",container="main",event="instructions"}'
        values: 0+1.2e11x120 1.446e13+6e10x29
      # It barely runs.
      - series: 'container_perf_events_total{node="a",id="/idle-0",cgroup_kind="container",namespace="shop",pod="idle-0",container="main",event="cycles"}'
        values: 0+6e07x150
      - series: 'container_perf_events_total{node="a",id="/idle-0",cgroup_kind="container",namespace="shop",pod="idle-0",container="main",event="instructions"}'
        values: 0+1.2e08x120 1.446e10+6e07x29
      - series: 'container_perf_events_total{node="b",id="/idle-1",cgroup_kind="container",namespace="shop",pod="idle-1",container="main",event="cycles"}'
        values: 0+6e10x150
      - series: 'container_perf_events_total{node="b",id="/idle-1",cgroup_kind="container",namespace="shop",pod="idle-1",container="main",event="instructions"}'
        values: 0+1.2e11x150
      # It stays as it was, and its replica gains.
      - series: 'container_perf_events_total{node="a",id="/db-0",cgroup_kind="container",namespace="shop",pod="db-0",container="main",event="cycles"}'
        values: 0+6e10x150
      - series: 'container_perf_events_total{node="a",id="/db-0",cgroup_kind="container",namespace="shop",pod="db-0",container="main",event="instructions"}'
        values: 0+6e10x150
      - series: 'container_perf_events_total{node="b",id="/db-1",cgroup_kind="container",namespace="shop",pod="db-1",container="main",event="cycles"}'
        values: 0+6e10x150
      - series: 'container_perf_events_total{node="b",id="/db-1",cgroup_kind="container",namespace="shop",pod="db-1",container="main",event="instructions"}'
        values: 0+6e10x120 7.32e12+1.2e11x29
      # It is too young to have a past.
      - series: 'container_perf_events_total{node="a",id="/young-0",cgroup_kind="container",namespace="shop",pod="young-0",container="main",event="cycles"}'
        values: _x100 0+60e9x50
      - series: 'container_perf_events_total{node="a",id="/young-0",cgroup_kind="container",namespace="shop",pod="young-0",container="main",event="instructions"}'
        values: _x100 0+120e9x20 2460e9+60e9x29
      - series: 'container_perf_events_total{node="b",id="/young-1",cgroup_kind="container",namespace="shop",pod="young-1",container="main",event="cycles"}'
        values: 0+6e10x150
      - series: 'container_perf_events_total{node="b",id="/young-1",cgroup_kind="container",namespace="shop",pod="young-1",container="main",event="instructions"}'
        values: 0+1.2e11x150
    alert_rule_test:
      - {alertname: PmuIpcFell, eval_time: 145m, exp_alerts: []}

  - name: a namespace has each container's waits once
    interval: 1m
    input_series:
      - {series: 'pmu_cpu_wait_seconds_total{cgroup_kind="container",namespace="shop",node="a",id="/1",cause="contention"}', values: 0+60x10}
      - {series: 'pmu_cpu_wait_seconds_total{cgroup_kind="container",namespace="shop",node="a",id="/1",cause="contention",job="sidecar"}', values: 0+60x10}
      - {series: 'pmu_cpu_wait_seconds_total{cgroup_kind="container",namespace="shop",node="b",id="/1",cause="contention"}', values: 0+120x10}
      - {series: 'pmu_cpu_wait_seconds_total{cgroup_kind="container",namespace="shop",node="b",id="/1",cause="self"}', values: 0+120x10}
    promql_expr_test:
      - expr: round(namespace:pmu_cpu_wait_seconds:rate5m, 0.001)
        eval_time: 10m
        exp_samples:
          - {labels: '{namespace="shop",cause="contention"}', value: 3}
