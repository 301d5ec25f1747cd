# These also read the series of recording.yaml.
#
# An alert's labels are the victim's alone, and its text looks up the neighbours. As a label, a culprit would start
# the alert anew each time that another took the lead.
groups:
  - name: pmu-exporter.waits
    rules:
      - record: cgroup:pmu_cpu_wait_seconds:rate5m
        expr: rate(pmu_cpu_wait_seconds_total{cgroup_kind=~"root|pod|container|job|service|vm"}[5m])

      - record: namespace:pmu_cpu_wait_seconds:rate5m
        expr: |
          sum by (cluster, namespace, cause) (max by (cluster, node, id, namespace, cause) (
            cgroup:pmu_cpu_wait_seconds:rate5m{cgroup_kind="container", cause=~"contention|throttled", node!=""}))

      - record: pair:pmu_cpu_contention_seconds:rate5m
        expr: rate(pmu_cpu_contention_seconds_total[5m])

      # Waits are summed over threads, so a large workload is judged against its CPU time too.
      - alert: PmuCpuContention
        expr: |
          sum without (cause) (
            cgroup:pmu_cpu_wait_seconds:rate5m{cause="contention", cgroup_kind!~"root|pod"} > 0.1
            unless cgroup:pmu_cpu_wait_seconds:rate5m{cause="contention"}
              < on (node, instance, id) group_left ()
              0.25 * max by (node, instance, id) (cgroup:container_perf_events:rate5m{event="task-clock"}) / 1e9)
        for: 15m
        labels: {severity: warning}
        annotations:
          runbook_url: docs/runbooks.md#pmucpucontention
          summary: A workload waits for a CPU that its neighbours hold.
          description: >-
            {{ if $labels.container }}{{ $labels.namespace }}/{{ $labels.pod }}/{{ $labels.container }}
            {{- else if $labels.slurm_job_id }}job {{ $labels.slurm_job_id }}
            {{- else }}{{ or $labels.name $labels.unit $labels.id }}{{ end }}
            on {{ or $labels.node $labels.instance }} waits {{ $value | humanizeDuration }} each second for a CPU
            that others hold.
            {{ range $rank, $pair := query (printf
              "sort_desc(topk(3, pair:pmu_cpu_contention_seconds:rate5m{node=%q, instance=%q, id=%q} > 0))"
              $labels.node $labels.instance $labels.id) }}
            {{- if $rank }}, {{ else }}Most of all: {{ end }}
            {{- with $pair.Labels }}
            {{- if .culprit_container }}{{ .culprit_namespace }}/{{ .culprit_pod }}/{{ .culprit_container }}
            {{- else if .culprit_slurm_job_id }}job {{ .culprit_slurm_job_id }}
            {{- else }}{{ or .culprit_name .culprit_unit .culprit_id }}{{ end }}
            {{- end }} ({{ $pair.Value | humanizeDuration }})
            {{- else }}None of them is among the node's worst pairs; raise scheduler.max_pairs{{ end }}.

      - alert: PmuCpuThrottled
        expr: |
          sum without (cause) (
            cgroup:pmu_cpu_wait_seconds:rate5m{cause="throttled", cgroup_kind!~"root|pod"} > 0.1
            unless cgroup:pmu_cpu_wait_seconds:rate5m{cause="throttled"}
              < on (node, instance, id) group_left ()
              0.25 * max by (node, instance, id) (cgroup:container_perf_events:rate5m{event="task-clock"}) / 1e9)
        for: 15m
        labels: {severity: info}
        annotations:
          runbook_url: docs/runbooks.md#pmucputhrottled
          summary: A workload waits because of a CPU limit.
          description: >-
            {{ if $labels.container }}{{ $labels.namespace }}/{{ $labels.pod }}/{{ $labels.container }}
            {{- else if $labels.slurm_job_id }}job {{ $labels.slurm_job_id }}
            {{- else }}{{ or $labels.name $labels.unit $labels.id }}{{ end }}
            on {{ or $labels.node $labels.instance }} waits {{ $value | humanizeDuration }} each second because its CPU
            limit, or a parent's, is used up. No neighbour causes this.

  # Interference through caches and memory causes no waiting. These rules give suspects, not proof.
  - name: pmu-exporter.suspects
    rules:
      # The past is a median, so that a fall does not soon become the norm. A container must be busy, and an hour old.
      # `owner` is the pod's name without its random ending or its ordinal.
      - record: container:pmu_instructions_per_cycle:ratio_to_past
        expr: |
          label_replace(
            max by (node, id, namespace, pod, container) (
              cgroup:pmu_instructions_per_cycle:ratio_rate5m{cgroup_kind="container", container!=""}
              / (quantile_over_time(0.5, cgroup:pmu_instructions_per_cycle:ratio_rate5m{cgroup_kind="container"}[3h] offset 15m) > 0)
              and cgroup:pmu_instructions_per_cycle:ratio_rate5m offset 1h
              and ignoring (event) cgroup:container_perf_events:rate5m{event="cycles"} > 1e8),
            "owner", "$1", "pod", "(.+?)(?:-[bcdfghjklmnpqrstvwxz2456789]{5}|-[0-9]+)?")

      # Its change against the mean change of the other replicas. Their IPC itself differs with the model of CPU.
      - record: container:pmu_instructions_per_cycle:ratio_to_replicas
        expr: |
          container:pmu_instructions_per_cycle:ratio_to_past
          * on (namespace, owner, container) group_left ()
            (count by (namespace, owner, container) (container:pmu_instructions_per_cycle:ratio_to_past) - 1 > 0)
          / (sum by (namespace, owner, container) (container:pmu_instructions_per_cycle:ratio_to_past)
             - on (namespace, owner, container) group_right () container:pmu_instructions_per_cycle:ratio_to_past > 0)

      # Misses a second above the workload's own past, if by a fifth or more. All of a newcomer's count.
      - record: cgroup:pmu_llc_misses:rise_rate5m
        expr: |
          max without (event, instance, job) (
            cgroup:container_perf_events:rate5m{event="llc-misses", cgroup_kind=~"container|job|service|vm"}
              - quantile_over_time(0.5, cgroup:container_perf_events:rate5m{event="llc-misses"}[3h] offset 15m)
            or cgroup:container_perf_events:rate5m{event="llc-misses", cgroup_kind=~"container|job|service|vm"})
          > max without (event, instance, job) (cgroup:container_perf_events:rate5m{event="llc-misses"}) / 6

      - alert: PmuIpcFell
        expr: |
          container:pmu_instructions_per_cycle:ratio_to_past < 0.8
          and container:pmu_instructions_per_cycle:ratio_to_replicas < 0.8
        for: 10m
        labels: {severity: info}
        annotations:
          runbook_url: docs/runbooks.md#pmuipcfell
          summary: A container's IPC fell, and that of its replicas did not.
          description: >-
            {{ $labels.namespace }}/{{ $labels.pod }}/{{ $labels.container }} on {{ $labels.node }} runs at
            {{ $value | humanizePercentage }} of its usual IPC.
            {{ range $rank, $suspect := query (printf
              "sort_desc(topk(3, cgroup:pmu_llc_misses:rise_rate5m{node=%q, id!=%q}))" $labels.node $labels.id) }}
            {{- if $rank }}, {{ else }}Suspects, not proof, by the rise in their LLC misses: {{ end }}
            {{- with $suspect.Labels }}
            {{- if .container }}{{ .namespace }}/{{ .pod }}/{{ .container }}
            {{- else if .slurm_job_id }}job {{ .slurm_job_id }}
            {{- else }}{{ or .name .unit .id }}{{ end }}
            {{- end }} (+{{ $suspect.Value | humanize }}/s)
            {{- else }}No neighbour's LLC misses rose, or the cache profile is not counted{{ end }}.
