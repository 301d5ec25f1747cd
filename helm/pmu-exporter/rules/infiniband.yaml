# node_infiniband_* may come from this exporter or from a node_exporter.
groups:
  - name: pmu-exporter.infiniband
    rules:
      # A port's past has to outlive the exporter's pod, whose address is the instance. So these go by
      # node, and by instance only for a target that has no node label.
      - record: port:node_infiniband_state_id:max
        expr: |
          max by (node, device, port) (
            node_infiniband_state_id{node!=""}
            or label_replace(node_infiniband_state_id{node=""}, "node", "$1", "instance", "(.*)"))

      - record: port:node_infiniband_active_rate_bytes_per_second:max
        expr: |
          max by (node, device, port) (
            node_infiniband_rate_bytes_per_second{node!=""}
            or label_replace(node_infiniband_rate_bytes_per_second{node=""}, "node", "$1", "instance", "(.*)"))
          and port:node_infiniband_state_id:max >= 4

      # State 4 is Active. A port with no cable never was, and stays quiet.
      - alert: InfinibandLinkDown
        expr: port:node_infiniband_state_id:max < 4 and max_over_time(port:node_infiniband_state_id:max[7d]) >= 4
        for: 5m
        labels: {severity: warning}
        annotations:
          runbook_url: docs/runbooks.md#infinibandlinkdown
          summary: A link that was active is down.
          description: >-
            {{ $labels.device }}:{{ $labels.port }} on {{ $labels.node }} is not active.
            {{ if eq $value 1.0 }}Check the cable and the switch port.{{ else }}Check the subnet manager.{{ end }}

      # link_downed sees falls between two scrapes. RoCE ports may lack it, so their state is watched too.
      - alert: InfinibandLinkFlapping
        expr: |
          round(increase(node_infiniband_link_downed_total[30m])) >= 3
          or floor(changes(node_infiniband_state_id[30m]) / 2) >= 3
        labels: {severity: warning}
        annotations:
          runbook_url: docs/runbooks.md#infinibandlinkflapping
          summary: A link keeps going down.
          description: >-
            {{ $labels.device }}:{{ $labels.port }} on {{ or $labels.node $labels.instance }} went down
            about {{ $value }} times in 30 minutes. Reseat or replace the cable.

      - alert: InfinibandLinkDegraded
        expr: |
          port:node_infiniband_active_rate_bytes_per_second:max
          / max_over_time(port:node_infiniband_active_rate_bytes_per_second:max[7d]) < 1
        for: 15m
        labels: {severity: warning}
        annotations:
          runbook_url: docs/runbooks.md#infinibandlinkdegraded
          summary: A link is slower than it was.
          description: >-
            {{ $labels.device }}:{{ $labels.port }} on {{ $labels.node }} runs at
            {{ $value | humanizePercentage }} of its best rate of the last week. Reseat or replace the cable.

      # The wait is longer than the window, so one burst, as when a cable is plugged in, stays quiet.
      - alert: InfinibandErrorsRising
        expr: |
          (
               label_replace(increase(node_infiniband_symbol_error_total[10m]), "counter", "symbol_error", "", "")
            or label_replace(increase(node_infiniband_port_errors_received_total[10m]), "counter", "port_rcv_errors", "", "")
            or label_replace(increase(node_infiniband_link_error_recovery_total[10m]), "counter", "link_error_recovery", "", "")
            or label_replace(increase(node_infiniband_local_link_integrity_errors_total[10m]), "counter", "local_link_integrity_errors", "", "")
            or label_replace(increase(node_infiniband_excessive_buffer_overrun_errors_total[10m]), "counter", "excessive_buffer_overrun_errors", "", "")
            or increase(pmu_infiniband_hw_counter_total{counter="rx_icrc_encapsulated"}[10m])
          ) > 0
        for: 20m
        labels: {severity: warning}
        annotations:
          runbook_url: docs/runbooks.md#infinibanderrorsrising
          summary: A link has errors.
          description: >-
            {{ $labels.counter }} of {{ $labels.device }}:{{ $labels.port }}{{ if $labels.id }} in {{ or $labels.pod $labels.id }}{{ end }} on
            {{ or $labels.node $labels.instance }} keeps rising. Check the cable and the switch port.

      - alert: InfinibandCounterSaturated
        expr: pmu_infiniband_counter_saturated == 1
        for: 15m
        labels: {severity: info}
        annotations:
          runbook_url: docs/runbooks.md#infinibandcountersaturated
          summary: A counter is stuck at its maximum.
          description: >-
            {{ $labels.counter }} of {{ $labels.device }}:{{ $labels.port }}{{ if $labels.id }} in {{ or $labels.pod $labels.id }}{{ end }} on
            {{ or $labels.node $labels.instance }} can show nothing new. Reset it with `perfquery -R`.

      - alert: RocePortPaused
        expr: rate(pmu_infiniband_pause_seconds_total[5m]) > 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          runbook_url: docs/runbooks.md#roceportpaused
          summary: Flow control stops a port for much of the time.
          description: >-
            Priority {{ $labels.priority }} of {{ $labels.device }}:{{ $labels.port }} on
            {{ or $labels.node $labels.instance }} is paused for {{ $value | humanizePercentage }} of the time.
            {{ if eq $labels.direction "receive" }}The switch asks for it: look for congestion in the fabric.
            {{- else }}This host asks for it: check its PCIe link and memory bandwidth.{{ end }}

      - alert: RocePauseStorm
        expr: increase(pmu_infiniband_netdev_counter_total{counter="tx_pause_storm_error_events"}[15m]) > 0
        labels: {severity: warning}
        annotations:
          runbook_url: docs/runbooks.md#rocepausestorm
          summary: An adapter paused its link for so long that it gave up flow control.
          description: >-
            {{ $labels.device }}:{{ $labels.port }} on {{ or $labels.node $labels.instance }} stalled, and may have
            dropped packets. See the kernel's log.

      # One alert for a port, because a driver counts the same packet under several names.
      - alert: RoceDiscardsRising
        expr: max without (counter) (increase(pmu_infiniband_netdev_counter_total{counter=~".*(discard|drop).*"}[10m])) > 0
        for: 20m
        labels: {severity: info}
        annotations:
          runbook_url: docs/runbooks.md#rocediscardsrising
          summary: An adapter keeps discarding packets.
          description: >-
            {{ $labels.device }}:{{ $labels.port }} on {{ or $labels.node $labels.instance }} keeps discarding packets.
            Check that RoCE's priority has flow control on, here and at the switch.
