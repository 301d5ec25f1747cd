# An invented fleet, scraped each minute for 1,200 s, or after `from` and up to `until`.
#   born:    when its counters were 0, if before `from`
#   restart: when they were 0 again
#   events:  container_perf_events_total, per second
#   series:  a gauge's value, or a counter's rate per second
#   counted: events whose pmu_exporter_event_up is 1

# metal: two sockets and every profile, with `scaling_ratio: inexact`.
- target: &metal {node: metal, instance: "metal:9792", job: pmu}
  counted: [task-clock, context-switches, cpu-migrations, page-faults, cycles, instructions, llc-misses, ref-cycles,
            branch-misses, dtlb-walks, itlb-walks, local-dram-reads, remote-dram-reads, flops, topdown-slots,
            topdown-frontend-bound, topdown-backend-bound, topdown-bad-speculation, topdown-retiring]
  series:
    up: 1
    pmu_exporter_build_info{version="1.1"}: 1
    pmu_exporter_engine_info{engine="shared"}: 1
    pmu_cpu_info{vendor="GenuineIntel",microarchitecture="sapphirerapids",virtualized="false"}: 1
    pmu_exporter_event_up{scope="uncore",event="memory-read",profile="memory-bandwidth"}: 1
    pmu_exporter_event_up{scope="uncore",event="energy-package",profile="power"}: 1
    pmu_exporter_config_last_reload_successful: 1
    pmu_exporter_collector_success{collector="core"}: 1
    pmu_exporter_collector_duration_seconds{collector="core"}: 0.004
    pmu_exporter_cgroups{state="counted"}: 40
    pmu_exporter_cgroups{state="lingering"}: 2
    pmu_exporter_cgroups{state="dropped"}: 0
    pmu_exporter_hook_seconds_total: 0.003
    pmu_exporter_hook_overflows_total{buffer="counts"}: 0.5
    pmu_exporter_hook_overflows_total{buffer="notices"}: 0.25
    pmu_exporter_hook_missed_switches_total: 2
    process_cpu_seconds_total: 0.001
    process_resident_memory_bytes: 16e6
    pmu_memory_traffic_bytes_total{socket="0",direction="read"}: 100e9
    pmu_memory_traffic_bytes_total{socket="0",direction="write"}: 50e9
    pmu_memory_traffic_bytes_total{socket="1",direction="read"}: 40e9
    pmu_memory_traffic_bytes_total{socket="1",direction="write"}: 10e9
    pmu_energy_joules_total{socket="0",domain="package"}: 300
    pmu_energy_joules_total{socket="0",domain="dram"}: 25
    pmu_energy_joules_total{socket="0",domain="cores"}: 200
    container_perf_uncore_events_scaling_ratio{id="/",socket="0",pmu="uncore_imc_0",event="memory-read"}: 0.5
- target: *metal
  labels: {id: /, cgroup_kind: root}
  events: {task-clock: 20e9, context-switches: 9000, cpu-migrations: 300, page-faults: 7000, cycles: 50e9,
           instructions: 60e9, ref-cycles: 40e9, llc-misses: 360e6, branch-misses: 120e6, local-dram-reads: 40e6,
           remote-dram-reads: 10e6, topdown-slots: 300e9, topdown-frontend-bound: 60e9, topdown-backend-bound: 150e9,
           topdown-bad-speculation: 15e9, topdown-retiring: 75e9}
- target: *metal
  labels: &web {id: /old/web, cgroup_kind: container, namespace: shop, pod: web-7d9f8b6c5-x2k4q, container: web,
                name: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef}
  events: &web-events
    {task-clock: 2e9, context-switches: 400, cpu-migrations: 20, page-faults: 1000, cycles: 6e9, instructions: 9e9,
     ref-cycles: 4e9, llc-misses: 18e6, dtlb-walks: 4.5e6, itlb-walks: 0.9e6, local-dram-reads: 3e6,
     remote-dram-reads: 1e6, topdown-slots: 36e9, topdown-frontend-bound: 9e9, topdown-backend-bound: 10.8e9,
     topdown-bad-speculation: 1.8e9, topdown-retiring: 14.4e9}
- target: *metal
  labels: *web
  series:
    cgroup:pmu_metric:rate5m{metric="tma_dram_bound"}: 12
    cgroup:pmu_metric:rate5m{metric="ipc"}: 1.5
- target: *metal
  labels: {id: /crunch, cgroup_kind: container, namespace: batch, pod: crunch-0, container: main}
  series:
    cgroup:pmu_metric:rate5m{metric="tma_dram_bound"}: 61
- target: *metal
  labels: {id: /old, cgroup_kind: pod, namespace: shop, pod: web-7d9f8b6c5-x2k4q}
  series:
    cgroup:pmu_metric:rate5m{metric="tma_dram_bound"}: 99
# The same work again, which must not count: in its pod, in a cgroup inside it, from a sidecar and from cAdvisor.
- target: *metal
  labels: {id: /old, cgroup_kind: pod, namespace: shop, pod: web-7d9f8b6c5-x2k4q}
  events: *web-events
- target: *metal
  labels: {id: /old/web/worker, cgroup_kind: inside, namespace: shop, pod: web-7d9f8b6c5-x2k4q}
  events: *web-events
- target: {node: metal, instance: "sidecar:9792", job: sidecars}
  labels: *web
  events: *web-events
- target: {node: metal, instance: "metal:10250", job: kubelet}
  labels: {id: /old/web, namespace: shop, pod: web-7d9f8b6c5-x2k4q, container: web}
  events: *web-events
# The next revision, a noisy neighbour, one that barely runs, and one that lived for a second.
- target: *metal
  labels: {id: /new/web, cgroup_kind: container, namespace: shop, pod: web-5c8d7f9b4-m7n2p, container: web}
  events: {task-clock: 1e9, cycles: 2.5e9, instructions: 3e9, llc-misses: 12e6}
- target: *metal
  labels: {id: /crunch, cgroup_kind: container, namespace: batch, pod: crunch-0, container: main}
  events: {task-clock: 4e9, cycles: 10e9, instructions: 4e9, llc-misses: 200e6}
  series:
    container_perf_events_scaling_ratio{event="llc-misses"}: 0.54
- target: *metal
  labels: {id: /idle, cgroup_kind: container, namespace: batch, pod: idle-0, container: main}
  events: {task-clock: 1e6, cycles: 2e6, instructions: 2e5, local-dram-reads: 0, remote-dram-reads: 0}
- target: *metal
  labels: {id: /once, cgroup_kind: container, namespace: batch, pod: once-b4x9z, container: main}
  from: 599
  until: 600
  events: {task-clock: 0.8e9, page-faults: 700, cycles: 1e9, instructions: 2e9}

# arm: `per_cpu`, and only part of topdown. Its config is invalid, and it has too many cgroups.
- target: &arm {node: arm, instance: "arm:9792", job: pmu}
  counted: [task-clock, context-switches, cpu-migrations, page-faults, cycles, instructions, llc-misses, topdown-slots,
            topdown-frontend-bound, topdown-backend-bound]
  series:
    up: 1
    pmu_exporter_build_info{version="1.1"}: 1
    pmu_exporter_engine_info{engine="per-cgroup"}: 1
    pmu_cpu_info{vendor="ARM",microarchitecture="neoverse-v2"}: 1
    pmu_exporter_event_up{scope="core",event="topdown-retiring",profile="topdown",reason="not_supported"}: 0
    pmu_exporter_event_up{scope="core",event="topdown-bad-speculation",profile="topdown",reason="not_supported"}: 0
    pmu_exporter_config_last_reload_successful: 0
    pmu_exporter_collector_success{collector="core"}: 1
    pmu_exporter_collector_success{collector="infiniband"}: 0
    pmu_exporter_cgroups{state="counted"}: 16384
    pmu_exporter_cgroups{state="dropped"}: 12
- target: *arm
  labels: {id: /web, cgroup_kind: container, namespace: shop, pod: web-7d9f8b6c5-h8j5t, container: web, cpu: 0}
  events: {task-clock: 0.75e9, cycles: 1.5e9, instructions: 3.5e9, llc-misses: 1.5e6}
  series:
    container_perf_events_scaling_ratio{event="cycles"}: 0.8
    container_perf_events_scaling_ratio{event="task-clock"}: 1
- target: *arm
  labels: {id: /web, cgroup_kind: container, namespace: shop, pod: web-7d9f8b6c5-h8j5t, container: web, cpu: 1}
  events: {task-clock: 0.25e9, cycles: 0.5e9, instructions: 0.5e9, llc-misses: 0.5e6}

# vm: no PMU, and Docker. `burst` switches most now, but not over the time range.
- target: &vm {cluster: edge, node: vm, instance: "vm:9792", job: pmu}
  counted: [task-clock, context-switches, cpu-migrations, page-faults]
  series:
    up: 1
    pmu_exporter_build_info{version="1.0"}: 1
    pmu_exporter_event_up{scope="core",event="cycles",profile="basic",reason="no_pmu"}: 0
    pmu_exporter_event_up{scope="core",event="instructions",profile="basic",reason="no_pmu"}: 0
    pmu_exporter_event_up{scope="core",event="llc-misses",profile="cache",reason="no_pmu"}: 0
- target: *vm
  labels: {id: /, cgroup_kind: root}
  events: {task-clock: 3e9, context-switches: 12000, cpu-migrations: 150, page-faults: 90}
- target: *vm
  labels: {id: /docker/1, cgroup_kind: container, name: redis}
  born: 0
  from: 480
  events: &redis-events {task-clock: 0.5e9, context-switches: 5000, cpu-migrations: 100, page-faults: 10}
- target: *vm
  labels: {id: /docker/2, cgroup_kind: container, name: burst}
  from: 900
  events: {context-switches: 6000}
# A job that the exporter's restart cut in two, and a job of another scheduler.
- target: *vm
  labels: {id: /job_4900, cgroup_kind: job, slurm_job_id: 4900}
  born: 420
  from: 419
  restart: 600
  events: {page-faults: 10}
- target: *vm
  labels: {id: /pbspro/7, cgroup_kind: job, batch_system: pbs, name: 7}
  until: 600
  events: {page-faults: 1}
# Two whose names came late, so that each has two series. The second had ended by then: both have the same totals.
- target: *vm
  labels: {id: /docker/1, cgroup_kind: container, name: 1111111111111111111111111111111111111111111111111111111111111111}
  born: 0
  from: 479
  until: 480
  events: *redis-events
- target: *vm
  labels: {id: /late, cgroup_kind: container, name: 2222222222222222222222222222222222222222222222222222222222222222}
  from: 539
  until: 540
  events: {task-clock: 3e9, page-faults: 50}
- target: *vm
  labels: {id: /late, cgroup_kind: container, name: 2222222222222222222222222222222222222222222222222222222222222222,
           namespace: batch, pod: late-0, container: main}
  from: 599
  until: 600
  events: {task-clock: 3e9, page-faults: 50}

# Waits. On metal, web waits behind crunch and the job; its pod and the sidecar repeat that. crunch is throttled.
- target: *metal
  series: &waits-up
    pmu_exporter_event_up{scope="scheduler",event="cpu-wait"}: 1
- target: *metal
  labels: {id: /, cgroup_kind: root}
  series:
    pmu_cpu_wait_seconds_total{cause="contention"}: 0.7
    pmu_cpu_wait_seconds_total{cause="throttled"}: 2
- target: *metal
  labels: *web
  series: &web-waits
    pmu_cpu_wait_seconds_total{cause="contention"}: 0.5
    pmu_cpu_wait_seconds_total{cause="throttled"}: 0
    pmu_cpu_wait_seconds_total{cause="self"}: 0.04
    pmu_cpu_wait_seconds_total{cause="system"}: 0.03
    pmu_cpu_wait_seconds_total{cause="wakeup"}: 0.02
    pmu_cpu_wait_seconds_total{cause="unknown"}: 0.01
    pmu_cpu_wait_caused_seconds_total: 0.2
    pmu_cpu_contention_seconds_total{culprit_id="/crunch",culprit_namespace="batch",culprit_pod="crunch-0",culprit_container="main"}: 0.4
    pmu_cpu_contention_seconds_total{culprit_id="/job_4821",culprit_slurm_job_id="4821"}: 0.1
- target: {node: metal, instance: "sidecar:9792", job: sidecars}
  labels: *web
  series: *web-waits
- target: *metal
  labels: {id: /old, cgroup_kind: pod, namespace: shop, pod: web-7d9f8b6c5-x2k4q}
  series:
    pmu_cpu_wait_seconds_total{cause="contention"}: 0.5
    pmu_cpu_wait_caused_seconds_total: 0.2
- target: *metal
  labels: {id: /crunch, cgroup_kind: container, namespace: batch, pod: crunch-0, container: main}
  series:
    pmu_cpu_wait_seconds_total{cause="throttled"}: 2
    pmu_cpu_wait_caused_seconds_total: 0.4
- target: *metal
  labels: {id: /job_4821, cgroup_kind: job, slurm_job_id: 4821}
  series:
    pmu_cpu_wait_seconds_total{cause="contention"}: 0.2
    pmu_cpu_contention_seconds_total{culprit_id="/old/web",culprit_namespace="shop",culprit_pod="web-7d9f8b6c5-x2k4q",culprit_container="web"}: 0.2
# On vm, which has the histogram, redis waits behind a service and an unnamed container, and a plain cgroup behind redis.
- target: *vm
  series: *waits-up
- target: *vm
  labels: {id: /, cgroup_kind: root}
  series:
    pmu_cpu_wait_seconds_total{cause="contention"}: 0.9
- target: *vm
  labels: {id: /docker/1, cgroup_kind: container, name: redis}
  series:
    pmu_cpu_wait_seconds_total{cause="contention"}: 0.75
    pmu_cpu_contention_seconds_total{culprit_id="/cron.service",culprit_unit="cron.service"}: 0.7
    pmu_cpu_contention_seconds_total{culprit_id="/docker/3",culprit_name="3333333333333333333333333333333333333333333333333333333333333333"}: 0.05
    pmu_cpu_wait_duration_seconds_bucket{le="0.001"}: 90
    pmu_cpu_wait_duration_seconds_bucket{le="0.011"}: 100
    pmu_cpu_wait_duration_seconds_bucket{le="+Inf"}: 100
- target: *vm
  labels: {id: /plain/leaf, cgroup_kind: other}
  series:
    pmu_cpu_wait_seconds_total{cause="contention"}: 0.15
    pmu_cpu_contention_seconds_total{culprit_id="/docker/1",culprit_name="redis"}: 0.15
    pmu_cpu_wait_duration_seconds_bucket{le="0.001"}: 0
    pmu_cpu_wait_duration_seconds_bucket{le="+Inf"}: 0
- target: *vm
  labels: {id: /plain, cgroup_kind: other}
  series:
    pmu_cpu_wait_seconds_total{cause="contention"}: 0.15
# arm's engine cannot measure waits.
- target: *arm
  series:
    pmu_exporter_event_up{scope="scheduler",event="cpu-wait",reason="not_supported"}: 0
# At 900 s a backup starts on metal, and a database's IPC halves.
- target: *metal
  labels: &db {id: /db.service, cgroup_kind: service, unit: db.service}
  until: 900
  events: {cycles: 1e9, instructions: 2e9, llc-misses: 1e6}
- target: *metal
  labels: *db
  from: 900
  events: {cycles: 1e9, instructions: 1e9, llc-misses: 5e6}
  series:
    pmu_cpu_wait_seconds_total{cause="contention"}: 0
- target: *metal
  labels: {id: /backup.service, cgroup_kind: service, unit: backup.service}
  from: 900
  events: {llc-misses: 70e6}

# An exporter that does not answer, and one that was given no node.
- target: {node: gone, instance: "gone:9792", job: pmu}
  series: {up: 0}
- target: {instance: "nameless:9792", job: plain}
  series:
    pmu_exporter_build_info{version="1.0"}: 1
    container_perf_events_total{id="/",cgroup_kind="root",event="task-clock"}: 1e9

# A Slurm job on all three nodes, one of its steps, and a job that lived for two seconds.
- target: *metal
  labels: &job {id: /job_4821, cgroup_kind: job, slurm_job_id: 4821}
  events: {task-clock: 6e9, context-switches: 30, cpu-migrations: 1, page-faults: 100, cycles: 15e9, instructions: 30e9,
           flops: 80e9, llc-misses: 90e6, dtlb-walks: 15e6, local-dram-reads: 9e6, remote-dram-reads: 1e6,
           topdown-slots: 60e9, topdown-frontend-bound: 6e9, topdown-backend-bound: 30e9, topdown-bad-speculation: 3e9,
           topdown-retiring: 21e9}
- target: *arm
  labels: *job
  events: {task-clock: 4e9, context-switches: 20, cpu-migrations: 2, page-faults: 50, cycles: 10e9, instructions: 10e9,
           llc-misses: 70e6, topdown-slots: 80e9, topdown-frontend-bound: 8e9, topdown-backend-bound: 54e9}
- target: *vm
  labels: *job
  events: {task-clock: 2e9, context-switches: 10, cpu-migrations: 3, page-faults: 50}
- target: *metal
  labels: {id: /job_4821/step_0, cgroup_kind: step, slurm_job_id: 4821, slurm_step: 0}
  events: {task-clock: 5e9, page-faults: 80, cycles: 12e9, instructions: 27e9}
- target: *metal
  labels: {id: /sEKNKTV3WPV500, cgroup_kind: job, slurm_sluid: sEKNKTV3WPV500}
  from: 598
  until: 600
  events: {task-clock: 3e9, page-faults: 400, cycles: 8e9, instructions: 4e9}
# The id of another came late.
- target: *metal
  labels: {id: /sFNDM35NQ39R00, cgroup_kind: job, slurm_sluid: sFNDM35NQ39R00}
  from: 539
  until: 540
  events: {task-clock: 2e9, page-faults: 30}
- target: *metal
  labels: {id: /sFNDM35NQ39R00, cgroup_kind: job, slurm_sluid: sFNDM35NQ39R00, slurm_job_id: 4822}
  born: 539
  from: 599
  until: 600
  events: {task-clock: 2e9, page-faults: 30}

# metal's ports: one in use, with a stuck counter, and one that is down. Its node_exporter reports the first again.
- target: *metal
  labels: &mlx {device: mlx5_0, port: 1}
  series:
    pmu_infiniband_port_info{link_layer="InfiniBand"}: 1
    pmu_infiniband_bytes_total{direction="receive"}: 20e9
    pmu_infiniband_bytes_total{direction="send"}: 5e9
    pmu_infiniband_counter_saturated{counter="port_rcv_errors"}: 1
    pmu_infiniband_counter_saturated{counter="port_xmit_wait"}: 0
- target: *metal
  labels: *mlx
  series: &port-counters
    node_infiniband_state_id: 4
    node_infiniband_rate_bytes_per_second: 25e9
    node_infiniband_port_transmit_wait_total: 7e5
    node_infiniband_port_discards_transmitted_total: 3
    node_infiniband_symbol_error_total: 2
    node_infiniband_link_downed_total: 0
    node_infiniband_port_errors_received_total: 0
- target: {node: metal, instance: "metal:9100", job: node}
  labels: *mlx
  series: *port-counters
- target: {node: metal, instance: "metal:9100", job: node}
  series: {up: 1, process_cpu_seconds_total: 0.02, process_resident_memory_bytes: 30e6}
- target: *metal
  labels: {device: mlx5_1, port: 1}
  series:
    pmu_infiniband_port_info{link_layer="InfiniBand"}: 1
    pmu_infiniband_bytes_total{direction="send"}: 0
    pmu_infiniband_counter_saturated{counter="port_xmit_wait"}: 1
    node_infiniband_state_id: 1
    node_infiniband_rate_bytes_per_second: 0
    node_infiniband_port_transmit_wait_total: 0
    node_infiniband_link_downed_total: 0.01
# arm's RoCE port, whose node_infiniband_* come only from its node_exporter.
- target: *arm
  labels: &roce {device: roce0, port: 1}
  series:
    pmu_infiniband_port_info{link_layer="Ethernet"}: 1
    pmu_infiniband_bytes_total{direction="send"}: 1.25e9
    pmu_infiniband_hw_counter_total{counter="np_cnp_sent"}: 40
    pmu_infiniband_hw_counter_total{counter="RxECNMrkd"}: 90
    pmu_infiniband_hw_counter_total{counter="out_of_buffer"}: 6
    pmu_infiniband_hw_counter_total{counter="packet_seq_err"}: 0
    pmu_infiniband_hw_counter_total{counter="rx_write_requests"}: 5e4
- target: {node: arm, instance: "arm:9100", job: node}
  labels: *roce
  series: {node_infiniband_state_id: 4, node_infiniband_rate_bytes_per_second: 12.5e9}
# efa: nothing gives its node_infiniband_*, one adapter is not read, and no cgroup is counted.
- target: {node: efa, instance: "efa:9792", job: pmu}
  series:
    pmu_exporter_build_info{version="1.1"}: 1
    pmu_infiniband_port_info{device="efa_0",port="1"}: 1
    pmu_infiniband_bytes_total{device="efa_0",port="1",direction="send"}: 3e9
    pmu_exporter_infiniband_device_unread{device="efa_1",reason="timeout"}: 1

# vm has energy but no cycles.
- target: *vm
  series:
    pmu_energy_joules_total{socket="0",domain="package"}: 60

# resctrl on metal, with two L3 domains. web's pod, the machine and cAdvisor repeat web's values.
- target: *metal
  series:
    pmu_exporter_collector_success{collector="resctrl"}: 1
    pmu_exporter_resctrl_groups{state="monitored"}: 2
    pmu_exporter_resctrl_groups{state="waiting"}: 1
    pmu_exporter_resctrl_groups{state="foreign"}: 0
    pmu_exporter_resctrl_unread_values{reason="unavailable"}: 2
    pmu_exporter_resctrl_unread_values{reason="error"}: 1
    pmu_exporter_resctrl_unmonitored{id="/idle",cgroup_kind="container",namespace="batch",pod="idle-0",container="main",reason="no_ids"}: 1
- target: *metal
  labels: *web
  series: &web-cache
    container_llc_occupancy_bytes{node_id="0",socket="0"}: 8e6
    container_llc_occupancy_bytes{node_id="1",socket="1"}: 2e6
    container_memory_bandwidth_bytes{node_id="0",socket="0"}: 3e9
    container_memory_bandwidth_bytes{node_id="1",socket="1"}: 1e9
- target: *metal
  labels: {id: /old, cgroup_kind: pod, namespace: shop, pod: web-7d9f8b6c5-x2k4q}
  series: *web-cache
- target: *metal
  labels: {id: /, cgroup_kind: root}
  series: *web-cache
- target: {node: metal, instance: "metal:10250", job: kubelet}
  labels: {id: /old/web, namespace: shop, pod: web-7d9f8b6c5-x2k4q, container: web}
  series: *web-cache
- target: *metal
  labels: *job
  series:
    container_llc_occupancy_bytes{node_id="1",socket="1"}: 30e6
    container_memory_bandwidth_bytes{node_id="1",socket="1"}: 40e9
# arm's CPU counts bandwidth, but not occupancy.
- target: *arm
  series:
    pmu_exporter_collector_success{collector="resctrl"}: 1
    pmu_exporter_event_up{scope="resctrl",event="llc_occupancy",reason="not_supported"}: 0
- target: *arm
  labels: *job
  series:
    container_memory_bandwidth_bytes{node_id="0",socket="0"}: 5e9

# Two of metal's pods have a device of their own, under the name of the host's.
- target: *metal
  labels: {id: /old, cgroup_kind: pod, namespace: shop, pod: web-7d9f8b6c5-x2k4q, device: mlx5_0, port: 1}
  series:
    pmu_infiniband_port_info{link_layer="InfiniBand"}: 1
    pmu_infiniband_bytes_total{direction="send"}: 7e9
    pmu_infiniband_hw_counter_total{counter="tx_rdma_retx_pkts"}: 4
    pmu_infiniband_counter_saturated{counter="port_xmit_wait"}: 1
- target: *metal
  labels: {id: /new, cgroup_kind: pod, namespace: shop, pod: web-5c8d7f9b4-m7n2p, device: mlx5_0, port: 1}
  series:
    pmu_infiniband_port_info{link_layer="InfiniBand"}: 1
    pmu_infiniband_bytes_total{direction="send"}: 1e9
# The job shares the host's. Its step and the machine repeat its values.
- target: *metal
  series:
    pmu_exporter_collector_success{collector="rdma"}: 1
- target: *metal
  labels: *job
  series: &job-rdma
    pmu_rdma_objects{device="mlx5_0",type="qp"}: 64
    pmu_rdma_objects{device="mlx5_0",type="mr"}: 900
    pmu_rdma_registered_bytes{device="mlx5_0"}: 2e9
    pmu_rdma_counter_total{device="mlx5_0",port="1",counter="rx_write_requests"}: 3000
- target: *metal
  labels: {id: /job_4821/step_0, cgroup_kind: step, slurm_job_id: 4821, slurm_step: 0}
  series: *job-rdma
- target: *metal
  labels: {id: /, cgroup_kind: root}
  series: *job-rdma

# arm's RoCE port is on a bond, of which one member is paused and another is not read.
- target: *arm
  labels: *roce
  series:
    pmu_infiniband_pause_seconds_total{bond_member="eth0",direction="receive",priority="3"}: 0.2
    pmu_infiniband_pause_seconds_total{bond_member="eth1",direction="receive",priority="3"}: 0
    pmu_infiniband_pause_frames_total{bond_member="eth0",direction="receive",priority="3"}: 800
    pmu_infiniband_netdev_counter_total{bond_member="eth0",counter="rx_prio3_discards"}: 5
    pmu_infiniband_netdev_counter_total{bond_member="eth0",counter="rx_prio3_marked"}: 70
    pmu_infiniband_netdev_counter_total{bond_member="eth0",counter="outbound_pci_stalled_wr_events"}: 0.5
    pmu_exporter_infiniband_netdev_unread{bond_member="eth2",reason="failed"}: 1
