# What each dashboard shows of fleet.yaml in its last 15 minutes, with the variables that a view chooses.
# A graph has its last value by legend. A table has a row's cells by its labels, with ~ for an empty one.

containers:
  - menus:
      cluster: [edge]
      node: [arm, efa, metal, vm]
      namespace: [batch, shop]
      metric: [ipc, tma_dram_bound]
    panels:
      CPUs by namespace: {shop: 4, batch: 4.001, edge (no namespace): 0.5}
      IPC by namespace: {shop: 1.52381, batch: 0.39994}
      LLC misses by namespace: {shop: 32e6, batch: 200e6}
      CPUs used:
        &old shop web-7d9f8b6c5-x2k4q web 0123456789ab on metal: 2
        &arm shop web-7d9f8b6c5-h8j5t web on arm: 1
        &new shop web-5c8d7f9b4-m7n2p web on metal: 1
        &crunch batch crunch-0 main on metal: 4
        &idle batch idle-0 main on metal: 0.001
        redis on vm: 0.5
      Context switches: {*old : 400, redis on vm: 5000, burst on vm: 6000}
      CPU migrations: {*old : 20, redis on vm: 100}
      Page faults: {*old : 1000, redis on vm: 10}
      Lowest IPC: {*old : 1.5, *arm : 2, *new : 1.2, *crunch : 0.4}
      Containers now:
        shop web-7d9f8b6c5-x2k4q web 0123456789ab metal: [2, 1.5, 2]
        shop web-7d9f8b6c5-h8j5t web arm: [1, 2, 0.5]
        shop web-5c8d7f9b4-m7n2p web metal: [1, 1.2, 4]
        batch crunch-0 main metal: [4, 0.4, 50]
        batch idle-0 main metal: [0.001, ~, ~]
        redis vm: [0.5, ~, ~]
      Instructions by ReplicaSet:
        {shop web-7d9f8b6c5 web: 13e9, shop web-5c8d7f9b4 web: 3e9, batch crunch-0 main: 4e9, batch idle-0 main: 2e5}
      Cycles by ReplicaSet:
        {shop web-7d9f8b6c5 web: 8e9, shop web-5c8d7f9b4 web: 2.5e9, batch crunch-0 main: 10e9, batch idle-0 main: 2e6}
      IPC by ReplicaSet: {shop web-7d9f8b6c5 web: 1.625, shop web-5c8d7f9b4 web: 1.2, batch crunch-0 main: 0.4}
      LLC misses per thousand instructions: {*old : 2, *arm : 0.5, *new : 4, *crunch : 50}
      LLC misses: {*old : 18e6, *arm : 2e6, *new : 12e6, *crunch : 200e6}
      Cache occupancy: {*old : 10e6}
      Memory bandwidth: {*old : 4e9}
      # metal's 325 W by its 50e9 cycles, and vm's 60 W by its 3 CPUs.
      Estimated power: {*old : 39, *new : 16.25, *crunch : 65, *idle : 0.013, redis on vm: 10}
      Waiting for a CPU, by culprit:
        &web-crunch shop/web-7d9f8b6c5-x2k4q/web behind batch/crunch-0/main on metal: 0.4
        &web-job shop/web-7d9f8b6c5-x2k4q/web behind job 4821 on metal: 0.1
        &redis-cron redis behind cron.service on vm: 0.7
        &redis-unnamed redis behind 333333333333 on vm: 0.05
      Waiting for a CPU, by cause:
        'shop/web-7d9f8b6c5-x2k4q/web on metal: contention': 0.5
        'shop/web-7d9f8b6c5-x2k4q/web on metal: throttled': 0
        'shop/web-7d9f8b6c5-x2k4q/web on metal: self': 0.04
        'shop/web-7d9f8b6c5-x2k4q/web on metal: system': 0.03
        'shop/web-7d9f8b6c5-x2k4q/web on metal: wakeup': 0.02
        'shop/web-7d9f8b6c5-x2k4q/web on metal: unknown': 0.01
        'batch/crunch-0/main on metal: throttled': 2
        'redis on vm: contention': 0.75
      LLC misses of their neighbours: {}
      Pipeline slots:
        shop web-7d9f8b6c5-x2k4q web 0123456789ab metal: [0.25, 0.3, 0.05, 0.4]
      Remote share of memory reads: {*old : 0.25}
      Effective frequency: {*old : 3e9, *arm : 2e9, *new : 2.5e9, *crunch : 2.5e9, *idle : 2e9}
      Frequency against nominal: {*old : 1.5}
      Data TLB walks per thousand instructions: {*old : 0.5}
      Instruction TLB walks per thousand instructions: {*old : 0.1}
      Totals:
        shop web-7d9f8b6c5-x2k4q web 0123456789ab metal: [2400, 1.2e6, 10.8e12, 1.5]
        shop web-7d9f8b6c5-h8j5t web arm: [1200, ~, 4.8e12, 2]
        shop web-5c8d7f9b4-m7n2p web metal: [1200, ~, 3.6e12, 1.2]
        batch crunch-0 main metal: [4800, ~, 4.8e12, 0.4]
        batch idle-0 main metal: [1.2, ~, 2.4e8, 0.1]
        batch once-b4x9z main metal: [0.8, 700, 2e9, 2]
        redis vm: [600, 12000, ~, ~]
        batch late-0 main 222222222222 vm: [3, 50, ~, ~]
      What is missing, and why:
        basic cycles no_pmu: [1]
        basic instructions no_pmu: [1]
        cache llc-misses no_pmu: [1]
        topdown topdown-retiring not_supported: [1]
        topdown topdown-bad-speculation not_supported: [1]
        basic not_configured: [1]
        cache not_configured: [1]
        topdown not_configured: [2]
        tlb not_configured: [3]
        numa not_configured: [3]
        frequency not_configured: [3]
        cpu-wait not_supported: [1]
        no_scheduler: [1]
        no_containers: [1]
        power not_configured: [3]
        llc_occupancy not_supported: [1]
        no_resctrl: [2]
        resctrl_unmonitored: [1]
        scrape_failed: [1]
        no_node_label: [1]
  - choose: {top: 1}
    panels:
      Context switches: {redis on vm: 5000}
      Lowest IPC: {*crunch : 0.4}
      IPC by namespace: {batch: 0.39994}
      Busiest now: {batch crunch-0 main metal: [4]}
      Lowest IPC now: {batch crunch-0 main metal: [0.4]}
      Most LLC misses now: {batch crunch-0 main metal: [200e6]}
      LLC misses: {*crunch : 200e6}
      Highest values:
        &old-ipc "ipc: shop web-7d9f8b6c5-x2k4q web 0123456789ab on metal": 1.5
        "tma_dram_bound: batch crunch-0 main on metal": 61
      Lowest values:
        *old-ipc : 1.5
        "tma_dram_bound: shop web-7d9f8b6c5-x2k4q web 0123456789ab on metal": 12
  - choose: {namespace: shop, pod: web-7d9f8b6c5-x2k4q}
    menus:
      pod: [web-5c8d7f9b4-m7n2p, web-7d9f8b6c5-h8j5t, web-7d9f8b6c5-x2k4q]
    panels:
      Waiting for a CPU, by culprit: {*web-crunch : 0.4, *web-job : 0.1}
      IPC of the chosen pods: {*old : 1.5}
      LLC misses of their neighbours: {*new : 12e6, *crunch : 200e6}
  - choose: {cluster: edge}
    menus:
      node: [vm]
    panels:
      CPUs by namespace: {edge (no namespace): 0.5}
      CPUs used: {redis on vm: 0.5}
  - choose: {node: vm}
    panels:
      CPUs used: {redis on vm: 0.5}
      Lowest IPC: {}
      Waiting for a CPU, by culprit: {*redis-cron : 0.7, *redis-unnamed : 0.05}

contention:
  - menus:
      cluster: [edge]
      node: [arm, efa, metal, vm]
      namespace: [batch, shop]
      unit: [db.service]
      slurm_job_id: [4821]
    panels:
      Worst pairs:
        redis cron.service vm: [630]
        shop/web-7d9f8b6c5-x2k4q/web batch/crunch-0/main metal: [360]
        job 4821 shop/web-7d9f8b6c5-x2k4q/web metal: [180]
        /plain/leaf redis vm: [135]
        shop/web-7d9f8b6c5-x2k4q/web job 4821 metal: [90]
        redis 333333333333 vm: [45]
      Waiting, by culprit:
        *web-crunch : 0.4
        *web-job : 0.1
        *redis-cron : 0.7
        *redis-unnamed : 0.05
        &job-web job 4821 behind shop/web-7d9f8b6c5-x2k4q/web on metal: 0.2
        /plain/leaf behind redis on vm: 0.15
      Waiting for a CPU:
        &web-name shop/web-7d9f8b6c5-x2k4q/web on metal: 0.6
        &crunch-name batch/crunch-0/main on metal: 2
        job 4821 on metal: 0.2
        db.service on metal: 0
        redis on vm: 0.75
        /plain/leaf on vm: 0.15
      Waiting against running: {*web-name : 0.3, *crunch-name : 0.5, job 4821 on metal: 0.033333, redis on vm: 1.5}
      Long waits: {redis on vm: 0.01}
      Waiting caused: {*web-name : 0.2, *crunch-name : 0.4}
      Waiting by namespace:
        {'shop: contention': 0.5, 'shop: throttled': 0, 'batch: throttled': 2, 'edge (no namespace): contention': 0.75}
      Contention by node: {metal: 0.7, vm: 0.9}
      All nodes, by cause: {contention: 1.6, throttled: 2}
      Waiting caused, by ReplicaSet: {shop web-7d9f8b6c5: 0.2, batch crunch-0: 0.4}
      IPC against its own past: {}  # the history is shorter than an hour
      'Suspects: rise in LLC misses': {}
      What is missing, and why:
        basic cycles no_pmu: [1]
        basic instructions no_pmu: [1]
        cache llc-misses no_pmu: [1]
        cpu-wait not_supported: [1]
        basic not_configured: [1]
        cache not_configured: [1]
        no_scheduler: [1]
        scrape_failed: [1]
        no_node_label: [1]
  - choose: {top: 2}
    panels:
      Worst pairs:
        redis cron.service vm: [630]
        shop/web-7d9f8b6c5-x2k4q/web batch/crunch-0/main metal: [360]
      Waiting, by cause: {'batch/crunch-0/main on metal: throttled': 2, 'redis on vm: contention': 0.75}
  - choose: {namespace: shop, pod: web-7d9f8b6c5-x2k4q}
    menus:
      pod: [web-7d9f8b6c5-x2k4q]
    panels:
      Waiting, by culprit: {*web-crunch : 0.4, *web-job : 0.1}
      Victims of the chosen workloads: {*job-web : 0.2}
      Workloads now:
        shop/web-7d9f8b6c5-x2k4q/web metal: [2, 0.5, 0, 0.04, 0.03, 0.02, 0.01]
  - choose: {slurm_job_id: 4821}
    panels:
      Waiting, by culprit: {*job-web : 0.2}
      Victims of the chosen workloads: {*web-job : 0.1}
  - choose: {unit: db.service, ago: 5m}
    panels:
      IPC against its own past: {db.service on metal: 0.5}
      'Suspects: rise in LLC misses': {backup.service on metal: 70e6, db.service on metal: 4e6}

slurm:
  - menus:
      cluster: [edge]
      node: [arm, efa, metal, vm]
      slurm_job_id: [4821, 4822, 4900]
    panels:
      Jobs:
        4821: [14400, 240000, 48e12, 1.6]
        sEKNKTV3WPV500: [6, 800, 8e9, 0.5]
        4822 sFNDM35NQ39R00: [122, 1830, ~, ~]
        4900: [~, 7800, ~, ~]  # 1800 before the restart and 6000 after
      Steps:
        4821 0: [6000, 96000, 32.4e12, 2.25]
      CPUs used: {4821: 12}
      Imbalance between nodes: {4821: 1.5}
      Fabric traffic of its nodes: {metal receive: 20e9, metal send: 13e9, arm send: 1.25e9}
      Context switches: {4821: 60}
      CPU migrations: {4821: 6}
      Page faults: {4821: 200, 4900: 10}
      Lowest IPC: {4821: 1.6}
      Floating-point operations: {4821: 80e9}
      Effective frequency: {4821: 2.5e9}  # vm's time has no cycles, and is left out
      Cache occupancy: {4821: 30e6}
      Memory bandwidth: {4821: 45e9}
      Estimated power: {4821: 137.5}  # 30% of metal's cycles and two thirds of vm's time
      Pipeline slots:
        4821: [0.1, 0.6, 0.05, 0.35]  # the last two are of metal's slots alone
      LLC misses per thousand instructions: {4821: 4}
      Remote share of memory reads: {4821: 0.1}
      Data TLB walks per thousand instructions: {4821: 0.5}
  - choose: {slurm_job_id: 4821, node: metal}
    panels:
      Jobs:
        4821: [7200, 120000, 36e12, 2]
      What is missing, and why: {resctrl_unmonitored: [1], no_node_label: [1]}
  - choose: {node: efa}
    panels:
      What is missing, and why:
        {basic not_configured: [1], cache not_configured: [1], tlb not_configured: [1], numa not_configured: [1],
         topdown not_configured: [1], flops not_configured: [1], power not_configured: [1], no_resctrl: [1],
         no_jobs: [1], no_node_label: [1]}

nodes:
  - menus:
      cluster: [edge]
      node: [arm, efa, metal, vm]
    panels:
      CPUs used: {metal: 20, vm: 3}
      Context switches: {metal: 9000, vm: 12000}
      CPU migrations: {metal: 300, vm: 150}
      Page faults: {metal: 7000, vm: 90}
      Memory bandwidth:
        {metal socket 0 read: 100e9, metal socket 0 write: 50e9, metal socket 1 read: 40e9, metal socket 1 write: 10e9}
      Share of the limit: {}
      Imbalance between sockets: {metal: 1.5}
      Remote share of memory reads: {metal: 0.2}
      Lowest IPC: {metal: 1.2}
      LLC misses per thousand instructions: {metal: 6}
      Branch misses per thousand instructions: {metal: 2}
      Pipeline slots:
        metal: [0.2, 0.5, 0.05, 0.25]
      Effective frequency: {metal: 2.5e9}
      Frequency against nominal: {metal: 1.25}
      Power: {metal socket 0 package: 300, metal socket 0 dram: 25, metal socket 0 cores: 200, vm socket 0 package: 60}
  - choose: {socket_limit: 200}
    panels:
      Share of the limit: {metal socket 0: 0.75, metal socket 1: 0.25}
  - choose: {node: arm}
    panels:
      What is missing, and why:
        {topdown topdown-retiring not_supported: [1], topdown topdown-bad-speculation not_supported: [1],
         branch not_configured: [1], numa not_configured: [1], frequency not_configured: [1],
         memory-bandwidth not_configured: [1], power not_configured: [1], no_root: [1], no_node_label: [1]}

fabric:
  - menus:
      cluster: [edge]
      node: [arm, efa, metal, vm]
      device: [efa_0, mlx5_0, mlx5_1, roce0]
    panels:
      Traffic:
        metal mlx5_0:1 receive: 20e9
        metal mlx5_0:1 send: 5e9
        metal mlx5_0:1 shop/web-7d9f8b6c5-x2k4q send: 7e9
        metal mlx5_0:1 shop/web-5c8d7f9b4-m7n2p send: 1e9
        metal mlx5_1:1 send: 0
        arm roce0:1 send: 1.25e9
        efa efa_0:1 send: 3e9
      Share of the link:
        metal mlx5_0:1 receive: 0.8
        metal mlx5_0:1 send: 0.2
        arm roce0:1 send: 0.1
      Transmit wait:
        metal mlx5_0:1: 7e5
      Congestion notices and ECN marks:
        arm roce0:1 np_cnp_sent: 40
        arm roce0:1 RxECNMrkd: 90
      Transmit discards:
        metal mlx5_0:1: 3
      Time paused:
        arm roce0:1 eth0 receive priority 3: 0.2
        arm roce0:1 eth1 receive priority 3: 0
      Pause frames:
        arm roce0:1 eth0 receive priority 3: 800
      Discards and ECN marks by the adapter:
        arm roce0:1 eth0 rx_prio3_discards: 5
        arm roce0:1 eth0 rx_prio3_marked: 70
      Pause storms and PCIe stalls:
        arm roce0:1 eth0 outbound_pci_stalled_wr_events: 0.5
      Queue pairs: {job 4821 on metal mlx5_0: 64}
      Registered memory: {job 4821 on metal mlx5_0: 2e9}
      Counters of each workload: {job 4821 on metal mlx5_0 1 rx_write_requests: 3000}
      Ports:
        metal mlx5_0 1: [4, 200e9, 0]
        metal mlx5_1 1: [1, 0, 9]
        arm roce0 1: [4, 100e9, ~]
      Saturated counters:
        metal mlx5_0 1 port_rcv_errors: [1]
        metal mlx5_0 1 /old port_xmit_wait: [1]
        metal mlx5_1 1 port_xmit_wait: [1]
      Link errors:
        metal mlx5_0:1 symbol_error: 2
        metal mlx5_1:1 link_downed: 0.01
      Transport errors:
        arm roce0:1 out_of_buffer: 6
        metal mlx5_0:1 shop/web-7d9f8b6c5-x2k4q tx_rdma_retx_pkts: 4
      What is missing, and why:
        {no_ports: [1], no_node_metrics: [1], device_unread: [1], netdev_unread: [1], no_rdma: [2],
         scrape_failed: [1], no_node_label: [1]}
  - choose: {device: roce0}
    panels:
      Traffic:
        arm roce0:1 send: 1.25e9

health:
  - menus:
      cluster: [edge]
      node: [arm, efa, metal, vm]
    panels:
      Events that are not counted:
        vm basic cycles no_pmu: [0]
        vm basic instructions no_pmu: [0]
        vm cache llc-misses no_pmu: [0]
        arm topdown topdown-retiring not_supported: [0]
        arm topdown topdown-bad-speculation not_supported: [0]
        arm cpu-wait not_supported: [0]
        arm llc_occupancy not_supported: [0]
      Exporters:
        metal metal:9792: [1, 1, 1, 22, 40, 0]
        arm arm:9792: [1, 0, 0, 10, 16384, 12]
        vm vm:9792: [1, ~, ~, 5, ~, ~]
        gone gone:9792: [0, ~, ~, ~, ~, ~]
      Workloads without a resctrl group:
        metal batch/idle-0/main no_ids: [1]
      resctrl groups:
        metal metal:9792: [2, 1, 0, 3]
      Share measured, sockets: {metal memory-read: 0.5, metal energy-package: 1}
      Least measured cgroups:
        metal /crunch llc-misses: [0.54]
        arm /web cycles: [0.8]
      Counts given to the wrong cgroup: {metal overflows: 0.75, metal missed switches: 2}
      CPU:
        metal metal:9792 process: 0.001
        metal metal:9792 at switches: 0.003
      Memory:
        metal metal:9792: 16e6
      Time to read: {metal core: 0.004}
      Versions: {1.0: [1], 1.1: [3]}
      Engines: {shared: [1], per-cgroup: [1]}
      CPUs: {GenuineIntel sapphirerapids false: [1], ARM neoverse-v2: [1]}
      What is missing, and why: {scrape_failed: [1], no_node_label: [1]}
  - choose: {event: cycles|llc-misses|task-clock}
    panels:
      # metal's containers: 46% of crunch's 200e6 unseen, of 248e6 with the sidecar's. arm's: 20% of 1.5e9, of 2e9.
      Share measured, cgroups:
        {metal llc-misses: 0.62903, metal cycles: 1, metal task-clock: 1, arm cycles: 0.85, arm llc-misses: 1,
         arm task-clock: 1, vm task-clock: 1}
  - choose: {node: vm}
    menus:
      event: [context-switches, cpu-migrations, cpu-wait, cycles, instructions, llc-misses, page-faults, task-clock]
    panels:
      Versions: {1.0: [1]}
