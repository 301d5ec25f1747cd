rule_files: [../../../helm/pmu-exporter/rules/infiniband.yaml]
tests:
  - name: links that come back worse after a reboot gave the exporter a new address
    interval: 1m
    input_series:
      - {series: 'node_infiniband_state_id{node="a",instance="old",device="ib0",port="1"}', values: 4x9 stale}
      - {series: 'node_infiniband_state_id{node="a",instance="new",device="ib0",port="1"}', values: _x15 2x25}
      - {series: 'node_infiniband_state_id{node="a",instance="old",device="ib1",port="1"}', values: 4x9 stale}
      - {series: 'node_infiniband_state_id{node="a",instance="new",device="ib1",port="1"}', values: _x15 4x25}
      - {series: 'node_infiniband_rate_bytes_per_second{node="a",instance="old",device="ib1",port="1"}', values: 25e9x9 stale}
      - {series: 'node_infiniband_rate_bytes_per_second{node="a",instance="new",device="ib1",port="1"}', values: _x15 12.5e9x25}
      # Two node_exporters with no node label. c's port never had a cable, and a port that is down has any rate.
      - {series: 'node_infiniband_state_id{instance="b:9100",device="ib0",port="1"}', values: 4x9 1x30}
      - {series: 'node_infiniband_rate_bytes_per_second{instance="b:9100",device="ib0",port="1"}', values: 25e9x9 1.25e9x30}
      - {series: 'node_infiniband_state_id{instance="c:9100",device="ib0",port="1"}', values: 1x40}
    promql_expr_test:
      - expr: port:node_infiniband_state_id:max
        eval_time: 40m
        exp_samples:
          - {labels: 'port:node_infiniband_state_id:max{node="a",device="ib0",port="1"}', value: 2}
          - {labels: 'port:node_infiniband_state_id:max{node="a",device="ib1",port="1"}', value: 4}
          - {labels: 'port:node_infiniband_state_id:max{node="b:9100",device="ib0",port="1"}', value: 1}
          - {labels: 'port:node_infiniband_state_id:max{node="c:9100",device="ib0",port="1"}', value: 1}
      - expr: port:node_infiniband_active_rate_bytes_per_second:max
        eval_time: 40m
        exp_samples:
          - {labels: 'port:node_infiniband_active_rate_bytes_per_second:max{node="a",device="ib1",port="1"}', value: 12.5e9}
    alert_rule_test:
      - alertname: InfinibandLinkDown
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, node: a, device: ib0, port: 1}
            exp_annotations:
              runbook_url: docs/runbooks.md#infinibandlinkdown
              summary: A link that was active is down.
              description: ib0:1 on a is not active. Check the subnet manager.
          - exp_labels: {severity: warning, node: 'b:9100', device: ib0, port: 1}
            exp_annotations:
              runbook_url: docs/runbooks.md#infinibandlinkdown
              summary: A link that was active is down.
              description: ib0:1 on b:9100 is not active. Check the cable and the switch port.
      - alertname: InfinibandLinkDegraded
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, node: a, device: ib1, port: 1}
            exp_annotations:
              runbook_url: docs/runbooks.md#infinibandlinkdegraded
              summary: A link is slower than it was.
              description: ib1:1 on a runs at 50% of its best rate of the last week. Reseat or replace the cable.

  - name: bad cables
    interval: 1m
    input_series:
      - {series: 'node_infiniband_link_downed_total{node="a",device="ib0",port="1"}', values: 0x30 1+1x3 4x5}
      - {series: 'node_infiniband_state_id{node="a",device="roce0",port="1"}', values: 4x30 1 4 1 4 1 4x4}
      - {series: 'node_infiniband_symbol_error_total{node="a",device="ib0",port="1"}', values: 0+3x40}
      - {series: 'node_infiniband_port_errors_received_total{node="a",device="ib0",port="1"}', values: 0+1x40}
      - {series: 'pmu_infiniband_counter_saturated{node="a",device="ib0",port="1",counter="link_downed"}', values: 1x40}
    alert_rule_test:
      - alertname: InfinibandLinkFlapping
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, node: a, device: ib0, port: 1}
            exp_annotations:
              runbook_url: docs/runbooks.md#infinibandlinkflapping
              summary: A link keeps going down.
              description: ib0:1 on a went down about 4 times in 30 minutes. Reseat or replace the cable.
          - exp_labels: {severity: warning, node: a, device: roce0, port: 1}
            exp_annotations:
              runbook_url: docs/runbooks.md#infinibandlinkflapping
              summary: A link keeps going down.
              description: roce0:1 on a went down about 3 times in 30 minutes. Reseat or replace the cable.
      - alertname: InfinibandErrorsRising
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, node: a, device: ib0, port: 1, counter: symbol_error}
            exp_annotations:
              runbook_url: docs/runbooks.md#infinibanderrorsrising
              summary: A link has errors.
              description: symbol_error of ib0:1 on a keeps rising. Check the cable and the switch port.
          - exp_labels: {severity: warning, node: a, device: ib0, port: 1, counter: port_rcv_errors}
            exp_annotations:
              runbook_url: docs/runbooks.md#infinibanderrorsrising
              summary: A link has errors.
              description: port_rcv_errors of ib0:1 on a keeps rising. Check the cable and the switch port.
      - alertname: InfinibandCounterSaturated
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: info, node: a, device: ib0, port: 1, counter: link_downed}
            exp_annotations:
              runbook_url: docs/runbooks.md#infinibandcountersaturated
              summary: A counter is stuck at its maximum.
              description: link_downed of ib0:1 on a can show nothing new. Reset it with `perfquery -R`.

  - name: a cable that is replaced once, with a burst of errors, by a faster one
    interval: 1m
    input_series:
      - {series: 'node_infiniband_state_id{node="a",device="ib0",port="1"}', values: 4x14 1 2 3 4x22}
      - {series: 'node_infiniband_rate_bytes_per_second{node="a",device="ib0",port="1"}', values: 12.5e9x14 0 25e9x24}
      - {series: 'node_infiniband_link_downed_total{node="a",device="ib0",port="1"}', values: 7x14 8x25}
      - {series: 'node_infiniband_symbol_error_total{node="a",device="ib0",port="1"}', values: 50x14 900x25}
      - {series: 'pmu_infiniband_counter_saturated{node="a",device="ib0",port="1",counter="link_downed"}', values: 0x40}
    alert_rule_test:
      - {alertname: InfinibandLinkDown, eval_time: 17m, exp_alerts: []}
      - {alertname: InfinibandLinkFlapping, eval_time: 30m, exp_alerts: []}
      - {alertname: InfinibandLinkDegraded, eval_time: 40m, exp_alerts: []}
      - {alertname: InfinibandErrorsRising, eval_time: 23m, exp_alerts: []}
      - {alertname: InfinibandErrorsRising, eval_time: 40m, exp_alerts: []}
      - {alertname: InfinibandCounterSaturated, eval_time: 40m, exp_alerts: []}

  - name: a congested RoCE port
    interval: 1m
    input_series:
      - {series: 'pmu_infiniband_pause_seconds_total{node="a",device="roce0",port="1",direction="receive",priority="3"}', values: 0+15x40}
      - {series: 'pmu_infiniband_pause_seconds_total{node="a",device="roce0",port="1",direction="send",priority="3"}', values: 0+30x40}
      - {series: 'pmu_infiniband_netdev_counter_total{node="a",device="roce0",port="1",counter="tx_pause_storm_error_events"}', values: 0x35 1x4}
      - {series: 'pmu_infiniband_netdev_counter_total{node="a",device="roce0",port="1",counter="rx_discards_phy"}', values: 0+9x40}
      - {series: 'pmu_infiniband_netdev_counter_total{node="a",device="roce0",port="1",counter="rx_prio3_discards"}', values: 0+9x40}
    alert_rule_test:
      - alertname: RocePortPaused
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, node: a, device: roce0, port: 1, direction: receive, priority: 3}
            exp_annotations:
              runbook_url: docs/runbooks.md#roceportpaused
              summary: Flow control stops a port for much of the time.
              description: >-
                Priority 3 of roce0:1 on a is paused for 25% of the time. The switch asks for it: look for congestion in the fabric.
          - exp_labels: {severity: warning, node: a, device: roce0, port: 1, direction: send, priority: 3}
            exp_annotations:
              runbook_url: docs/runbooks.md#roceportpaused
              summary: Flow control stops a port for much of the time.
              description: >-
                Priority 3 of roce0:1 on a is paused for 50% of the time. This host asks for it: check its PCIe link and memory bandwidth.
      - alertname: RocePauseStorm
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, node: a, device: roce0, port: 1, counter: tx_pause_storm_error_events}
            exp_annotations:
              runbook_url: docs/runbooks.md#rocepausestorm
              summary: An adapter paused its link for so long that it gave up flow control.
              description: >-
                roce0:1 on a stalled, and may have dropped packets. See the kernel's log.
      - alertname: RoceDiscardsRising
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: info, node: a, device: roce0, port: 1}
            exp_annotations:
              runbook_url: docs/runbooks.md#rocediscardsrising
              summary: An adapter keeps discarding packets.
              description: >-
                roce0:1 on a keeps discarding packets. Check that RoCE's priority has flow control on, here and at the switch.

  - name: short pauses, marks, an old storm and one burst of discards
    interval: 1m
    input_series:
      - {series: 'pmu_infiniband_pause_seconds_total{node="a",device="roce0",port="1",direction="receive",priority="3"}', values: 0+3x40}
      - {series: 'pmu_infiniband_netdev_counter_total{node="a",device="roce0",port="1",counter="rx_prio3_marked"}', values: 0+900x40}
      - {series: 'pmu_infiniband_netdev_counter_total{node="a",device="roce0",port="1",counter="tx_pause_storm_error_events"}', values: 2x40}
      - {series: 'pmu_infiniband_netdev_counter_total{node="a",device="roce0",port="1",counter="tx_pause_storm_warning_events"}', values: 0+1x40}
      - {series: 'pmu_infiniband_netdev_counter_total{node="a",device="roce0",port="1",counter="rx_discards_phy"}', values: 0x34 500x5}
    alert_rule_test:
      - {alertname: RocePortPaused, eval_time: 40m, exp_alerts: []}
      - {alertname: RocePauseStorm, eval_time: 40m, exp_alerts: []}
      - {alertname: RoceDiscardsRising, eval_time: 40m, exp_alerts: []}

  - name: devices of one name on the host and in two pods, of which one has errors
    interval: 1m
    input_series:
      - {series: 'pmu_infiniband_hw_counter_total{node="a",device="roce0",port="1",counter="rx_icrc_encapsulated"}', values: 7x40}
      - {series: 'pmu_infiniband_hw_counter_total{node="a",device="roce0",port="1",counter="rx_icrc_encapsulated",id="/a",pod="train-0"}', values: 0+1x40}
      - {series: 'pmu_infiniband_hw_counter_total{node="a",device="roce0",port="1",counter="rx_icrc_encapsulated",id="/b",pod="train-1"}', values: 0x40}
    alert_rule_test:
      - alertname: InfinibandErrorsRising
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, node: a, device: roce0, port: 1, counter: rx_icrc_encapsulated, id: /a, pod: train-0}
            exp_annotations:
              runbook_url: docs/runbooks.md#infinibanderrorsrising
              summary: A link has errors.
              description: >-
                rx_icrc_encapsulated of roce0:1 in train-0 on a keeps rising. Check the cable and the switch port.
