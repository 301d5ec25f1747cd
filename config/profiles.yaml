# A profile gives each of its labels one meaning on every CPU. docs/events.md states the meanings.
# `never_zero` lists the labels that every running machine has: one that stays 0 is not being counted.
# A profile that `extends` another has its labels too, and its recipes after its own.
#
# A host takes the first recipe whose conditions all hold, and lacks the labels that it leaves out.
#   cpus:      names from profiles_cpus.yaml, or a vendor
#   revisions: of an Arm core
#   has:       an event that must resolve
#   smt:       whether a core runs several threads
# A group maps labels to events. It is scheduled as one where it fits, and else split, so the event
# that it only brings along comes first. A list of events is a sum, in which `4 * event` has a weight,
# and `slots * event` the weight in the PMU's caps/slots. A negative term is never split from the term
# before it, so each positive term must outweigh the negative ones that follow it. A sum may go on in
# the next group. The weight of an uncore event is the bytes in one count.
#
# The comments give each encoding's name in intel/perfmon or in the kernel's pmu-events.

basic:
  about: Instructions per cycle, CPU time, switches, migrations and faults
  labels: [cycles, instructions, task-clock, context-switches, cpu-migrations, page-faults]
  recipes:
    - groups:
        - {cycles: cycles, instructions: instructions}
        - task-clock: task-clock
          context-switches: context-switches
          cpu-migrations: cpu-migrations
          page-faults: page-faults

cache:
  about: Requests that reach the last-level cache, and those that miss it
  labels: [llc-misses, llc-references]
  never_zero: [llc-misses, llc-references]
  recipes:
    - cpus: [GenuineIntel]  # LONGEST_LAT_CACHE, which is architectural
      groups:
        - {instructions: instructions, llc-misses: cache-misses, llc-references: cache-references}
    # AMD's L3 counters cannot tell cgroups apart, but a core knows where each fill came from.
    - cpus: [zen2]  # ls_refills_from_sys
      groups:
        - instructions: instructions
          llc-misses: cpu/event=0x43,umask=0x58/
          llc-references: cpu/event=0x43,umask=0x5a/
    - cpus: [zen3]  # ls_any_fills_from_sys
      groups:
        - instructions: instructions
          llc-misses: cpu/event=0x44,umask=0x5c/
          llc-references: cpu/event=0x44,umask=0x5e/
    - cpus: [zen4, zen5]  # the same, with extension memory
      groups:
        - instructions: instructions
          llc-misses: cpu/event=0x44,umask=0xdc/
          llc-references: cpu/event=0x44,umask=0xde/
    # Arm's events mean the same on every core, and sysfs lists those that this one has.
    - has: ll_cache_miss_rd
      groups:
        - {instructions: instructions, llc-misses: ll_cache_miss_rd, llc-references: ll_cache_rd}

branch:
  about: Retired branches, and those that were mispredicted
  labels: [branches, branch-misses]
  never_zero: [branches, branch-misses]
  recipes:
    # Arm's generic branch-misses also counts branches that never retire.
    - has: br_mis_pred_retired
      groups:
        - {instructions: instructions, branches: br_retired, branch-misses: br_mis_pred_retired}
    - groups:
        - {instructions: instructions, branches: branches, branch-misses: branch-misses}

tlb:
  about: Page-table walks after a miss in every level of the TLB
  labels: [dtlb-walks, itlb-walks]
  never_zero: [dtlb-walks, itlb-walks]
  recipes:
    # WALK_COMPLETED of DTLB_LOAD_MISSES, DTLB_STORE_MISSES and ITLB_MISSES
    - cpus: [skylake, skylakex, cascadelakex, icelake, tigerlake, rocketlake, icelakex,
             sierraforest]
      groups:
        - instructions: instructions
          dtlb-walks: ['cpu/event=0x08,umask=0x0e/', 'cpu/event=0x49,umask=0x0e/']
          itlb-walks: cpu/event=0x85,umask=0x0e/
    - cpus: [alderlake]
      has: cpu_atom/event=0x3c/
      groups:
        - instructions: instructions
          dtlb-walks:
            - cpu_core/event=0x12,umask=0x0e/
            - cpu_core/event=0x13,umask=0x0e/
            - cpu_atom/event=0x08,umask=0x0e/
            - cpu_atom/event=0x49,umask=0x0e/
          itlb-walks: ['cpu_core/event=0x11,umask=0x0e/', 'cpu_atom/event=0x85,umask=0x0e/']
    # Without efficiency cores, cpu_atom is there but empty.
    - cpus: [alderlake]
      has: cpu_core/event=0x3c/
      groups:
        - instructions: instructions
          dtlb-walks: ['cpu_core/event=0x12,umask=0x0e/', 'cpu_core/event=0x13,umask=0x0e/']
          itlb-walks: cpu_core/event=0x11,umask=0x0e/
    - cpus: [alderlake, sapphirerapids, emeraldrapids, graniterapids]
      groups:
        - instructions: instructions
          dtlb-walks: ['cpu/event=0x12,umask=0x0e/', 'cpu/event=0x13,umask=0x0e/']
          itlb-walks: cpu/event=0x11,umask=0x0e/
    # The L2 misses of ls_l1_d_tlb_miss, and bp_l1_tlb_miss_l2_tlb_miss, for every page size
    - cpus: [zen2, zen3]
      groups:
        - instructions: instructions
          dtlb-walks: cpu/event=0x45,umask=0xf0/
          itlb-walks: cpu/event=0x85,umask=0xff/
    - cpus: [zen4, zen5]
      groups:
        - instructions: instructions
          dtlb-walks: cpu/event=0x45,umask=0xf0/
          itlb-walks: cpu/event=0x85,umask=0x0f/
    - has: dtlb_walk
      groups:
        - {instructions: instructions, dtlb-walks: dtlb_walk, itlb-walks: itlb_walk}

numa:
  about: Demand reads that local and remote memory served
  labels: [local-dram-reads, remote-dram-reads]
  never_zero: [local-dram-reads]
  recipes:
    - cpus: [skylakex, cascadelakex, icelakex, sapphirerapids, emeraldrapids, graniterapids]
      groups:  # MEM_LOAD_L3_MISS_RETIRED
        - instructions: instructions
          local-dram-reads: cpu/event=0xd3,umask=0x01/
          remote-dram-reads: cpu/event=0xd3,umask=0x02/
    - cpus: [sierraforest]  # MEM_LOAD_UOPS_L3_MISS_RETIRED, which has no mask for remote memory
      groups:
        - {instructions: instructions, local-dram-reads: 'cpu/event=0xd3,umask=0x01/'}
    - cpus: [zen2, zen3, zen4, zen5]
      groups:  # ls_dmnd_fills_from_sys
        - instructions: instructions
          local-dram-reads: cpu/event=0x43,umask=0x08/
          remote-dram-reads: cpu/event=0x43,umask=0x40/

frequency:
  about: Unhalted cycles at the nominal frequency
  labels: [ref-cycles]
  never_zero: [ref-cycles]
  recipes:
    - cpus: [zen4, zen5]  # ls_not_halted_p0_cyc, which older kernels have no generic name for
      groups:
        - {cycles: cycles, ref-cycles: 'cpu/event=0x120,umask=0x01/'}
    - groups:
        - {cycles: cycles, ref-cycles: ref-cycles}

topdown:
  about: Pipeline slots, and what became of them
  labels:
    - topdown-slots
    - topdown-retiring
    - topdown-bad-speculation
    - topdown-frontend-bound
    - topdown-backend-bound
  never_zero:
    - topdown-slots
    - topdown-retiring
    - topdown-bad-speculation
    - topdown-frontend-bound
    - topdown-backend-bound
  recipes:
    - cpus: [alderlake]
      has: cpu_atom/event=0x3c/
      groups:
        - topdown-slots: [cpu_core/slots/, 5 * cpu_atom/event=0x3c/]
          topdown-retiring: [cpu_core/topdown-retiring/, cpu_atom/topdown-retiring/]
          topdown-bad-speculation: [cpu_core/topdown-bad-spec/, cpu_atom/topdown-bad-spec/]
          topdown-frontend-bound: [cpu_core/topdown-fe-bound/, cpu_atom/topdown-fe-bound/]
          topdown-backend-bound: [cpu_core/topdown-be-bound/, cpu_atom/topdown-be-bound/]
    - cpus: [GenuineIntel]  # a hybrid model without efficiency cores
      has: cpu_core/slots/
      groups:
        - topdown-slots: cpu_core/slots/
          topdown-retiring: cpu_core/topdown-retiring/
          topdown-bad-speculation: cpu_core/topdown-bad-spec/
          topdown-frontend-bound: cpu_core/topdown-fe-bound/
          topdown-backend-bound: cpu_core/topdown-be-bound/
    - cpus: [sierraforest]  # TOPDOWN_RETIRING, _BAD_SPECULATION, _FE_BOUND and _BE_BOUND
      groups:
        - topdown-slots: 6 * cpu/event=0x3c/
          topdown-retiring: cpu/event=0x72/
          topdown-bad-speculation: cpu/event=0x73/
          topdown-frontend-bound: cpu/event=0x71/
          topdown-backend-bound: cpu/event=0x74/
    # Ice Lake and later. The kernel lists these only where the PERF_METRICS register works.
    - cpus: [GenuineIntel]
      has: cpu/slots/
      groups:
        - topdown-slots: cpu/slots/
          topdown-retiring: cpu/topdown-retiring/
          topdown-bad-speculation: cpu/topdown-bad-spec/
          topdown-frontend-bound: cpu/topdown-fe-bound/
          topdown-backend-bound: cpu/topdown-be-bound/
    # With SMT, Skylake counts slots only for the whole core, which two cgroups may share.
    - cpus: [skylake, skylakex, cascadelakex]
      smt: false
      groups:
        - topdown-slots: 4 * cpu/event=0x3c/
          topdown-retiring: cpu/event=0xc2,umask=0x02/  # UOPS_RETIRED.RETIRE_SLOTS
          topdown-frontend-bound: cpu/event=0x9c,umask=0x01/  # IDQ_UOPS_NOT_DELIVERED.CORE
          topdown-bad-speculation:
            - cpu/event=0x0e,umask=0x01/  # UOPS_ISSUED.ANY
            - -1 * cpu/event=0xc2,umask=0x02/
            - 4 * cpu/event=0x0d,umask=0x01/  # INT_MISC.RECOVERY_CYCLES
        - topdown-backend-bound:
            - 4 * cpu/event=0x3c/
            - -1 * cpu/event=0x9c,umask=0x01/
            - -1 * cpu/event=0x0e,umask=0x01/
            - -4 * cpu/event=0x0d,umask=0x01/
    # de_no_dispatch_per_slot (0x1a0), ex_ret_ops (0xc1) and de_src_op_disp (0xaa). The slots that
    # went to the other thread are taken off, as Intel's counter does.
    - cpus: [zen4]
      groups:
        - topdown-slots: [6 * cpu/event=0x76/, '-1 * cpu/event=0x1a0,umask=0x60/']
          topdown-retiring: cpu/event=0xc1/
          topdown-frontend-bound: cpu/event=0x1a0,umask=0x01/
          topdown-backend-bound: cpu/event=0x1a0,umask=0x1e/
        - topdown-bad-speculation: ['cpu/event=0xaa,umask=0x07/', -1 * cpu/event=0xc1/]
    - cpus: [zen5]
      groups:
        - topdown-slots: [8 * cpu/event=0x76/, '-1 * cpu/event=0x1a0,umask=0x60/']
          topdown-retiring: cpu/event=0xc1/
          topdown-frontend-bound: cpu/event=0x1a0,umask=0x01/
          topdown-backend-bound: cpu/event=0x1a0,umask=0x1e/
        - topdown-bad-speculation: ['cpu/event=0xaa,umask=0x07/', -1 * cpu/event=0xc1/]
    # Arm's formulas for retiring and bad speculation multiply counts, so no sum gives them.
    - cpus: [neoverse-v1]
      groups:
        - topdown-slots: 8 * cpu_cycles
          topdown-frontend-bound: [stall_slot_frontend, -32 * br_mis_pred]
          topdown-backend-bound: stall_slot_backend
    - cpus: [neoverse-v2]
      groups:
        - topdown-slots: 8 * cpu_cycles
          topdown-frontend-bound: [stall_slot_frontend, -8 * br_mis_pred]
          topdown-backend-bound: [stall_slot_backend, -24 * br_mis_pred]
    # Before r0p3, N2 counts one stalled front-end slot too many in each cycle.
    - cpus: [neoverse-n2]
      revisions: [r0p0, r0p1, r0p2]
      groups:
        - topdown-slots: slots * cpu_cycles
          topdown-frontend-bound: [stall_slot_frontend, -1 * cpu_cycles, -1 * slots * br_mis_pred]
          topdown-backend-bound: [stall_slot_backend, -3 * slots * br_mis_pred]
    - cpus: [cobalt-100]  # an N2 r0p0, whatever revision it gives itself
      groups:
        - topdown-slots: slots * cpu_cycles
          topdown-frontend-bound: [stall_slot_frontend, -1 * cpu_cycles, -1 * slots * br_mis_pred]
          topdown-backend-bound: [stall_slot_backend, -3 * slots * br_mis_pred]
    - cpus: [neoverse-n2]
      groups:
        - topdown-slots: slots * cpu_cycles
          topdown-frontend-bound: [stall_slot_frontend, -1 * slots * br_mis_pred]
          topdown-backend-bound: [stall_slot_backend, -3 * slots * br_mis_pred]
    - cpus: [neoverse-n3, neoverse-v3]  # STALL_FRONTEND_FLUSH, which sysfs cannot list
      groups:
        - topdown-slots: slots * cpu_cycles
          topdown-frontend-bound: [stall_slot_frontend, -1 * slots * r8162]
          topdown-backend-bound: stall_slot_backend
    # Erratum AC03_CPU_29 spoils stall_slot_frontend, so the front end gets what the others leave.
    - cpus: [ampereone, ampereonex]
      groups:
        - topdown-slots: slots * cpu_cycles
          topdown-retiring: op_retired
          topdown-bad-speculation: [op_spec, -1 * op_retired]
        - topdown-backend-bound: stall_slot_backend
          topdown-frontend-bound: [slots * cpu_cycles, -1 * op_spec, -1 * stall_slot_backend]
    # Any other Arm core. Its front end is left out, because that event has errata on several.
    - has: stall_slot_backend
      groups:
        - {topdown-slots: slots * cpu_cycles, topdown-backend-bound: stall_slot_backend}

topdown-l2:
  about: Pipeline slots as in topdown, with each share divided once more
  extends: topdown
  labels:
    - topdown-fetch-latency
    - topdown-heavy-operations
    - topdown-branch-mispredicts
    - topdown-memory-bound
    - pipeline-flushes
    - retire-stalls
    - retire-stalls-on-load
  recipes:
    # Sapphire Rapids and later have these in the upper half of the PERF_METRICS register.
    - cpus: [GenuineIntel]
      has: cpu/topdown-mem-bound/
      groups:
        - topdown-slots: cpu/slots/
          topdown-retiring: cpu/topdown-retiring/
          topdown-bad-speculation: cpu/topdown-bad-spec/
          topdown-frontend-bound: cpu/topdown-fe-bound/
          topdown-backend-bound: cpu/topdown-be-bound/
          topdown-fetch-latency: cpu/topdown-fetch-lat/
          topdown-heavy-operations: cpu/topdown-heavy-ops/
          topdown-branch-mispredicts: cpu/topdown-br-mispredict/
          topdown-memory-bound: cpu/topdown-mem-bound/
    # Cycles in which the front end left every slot empty, and ex_ret_ucode_ops. AMD divides the other
    # two shares by ratios of counts: ex_ret_brn_misp to itself and the resyncs, and ex_no_retire's
    # load_not_complete to its not_complete.
    - cpus: [zen4]
      groups:
        - topdown-slots: [6 * cpu/event=0x76/, '-1 * cpu/event=0x1a0,umask=0x60/']
          topdown-retiring: cpu/event=0xc1/
          topdown-frontend-bound: cpu/event=0x1a0,umask=0x01/
          topdown-backend-bound: cpu/event=0x1a0,umask=0x1e/
        - topdown-bad-speculation: ['cpu/event=0xaa,umask=0x07/', -1 * cpu/event=0xc1/]
          topdown-fetch-latency: 6 * cpu/event=0x1a0,umask=0x01,cmask=6/
          topdown-heavy-operations: cpu/event=0x1c2/
        - branch-misses: cpu/event=0xc3/
          pipeline-flushes: [cpu/event=0xc3/, cpu/event=0x96/]
          retire-stalls: cpu/event=0xd6,umask=0x02/
          retire-stalls-on-load: cpu/event=0xd6,umask=0xa2/
    - cpus: [zen5]
      groups:
        - topdown-slots: [8 * cpu/event=0x76/, '-1 * cpu/event=0x1a0,umask=0x60/']
          topdown-retiring: cpu/event=0xc1/
          topdown-frontend-bound: cpu/event=0x1a0,umask=0x01/
          topdown-backend-bound: cpu/event=0x1a0,umask=0x1e/
        - topdown-bad-speculation: ['cpu/event=0xaa,umask=0x07/', -1 * cpu/event=0xc1/]
          topdown-fetch-latency: 8 * cpu/event=0x1a0,umask=0x01,cmask=8/
          topdown-heavy-operations: cpu/event=0x1c2/
        - branch-misses: cpu/event=0xc3/
          pipeline-flushes: [cpu/event=0xc3/, 'cpu/event=0x9f,umask=0x01/']
          retire-stalls: cpu/event=0xd6,umask=0x02/
          retire-stalls-on-load: cpu/event=0xd6,umask=0xa2/

flops:
  about: Retired floating-point operations, each vector width weighted
  labels: [flops]
  recipes:
    # FP_ARITH_INST_RETIRED, by the elements in an instruction. A fused multiply-add counts twice.
    - cpus: [skylake]
      groups:
        - cycles: cycles
          flops: ['cpu/event=0xc7,umask=0x03/', '2 * cpu/event=0xc7,umask=0x04/']
        - flops: ['4 * cpu/event=0xc7,umask=0x18/', '8 * cpu/event=0xc7,umask=0x20/']
    - cpus: [skylakex, cascadelakex, icelake, tigerlake, rocketlake, icelakex, sapphirerapids,
             emeraldrapids, graniterapids]
      groups:
        - cycles: cycles
          flops: ['cpu/event=0xc7,umask=0x03/', '2 * cpu/event=0xc7,umask=0x04/']
        - flops:
            - 4 * cpu/event=0xc7,umask=0x18/
            - 8 * cpu/event=0xc7,umask=0x60/
            - 16 * cpu/event=0xc7,umask=0x80/
    - cpus: [sierraforest]  # FP_FLOPS_RETIRED counts operations itself
      groups:
        - {cycles: cycles, flops: 'cpu/event=0xc8,umask=0x03/'}
    - cpus: [zen2, zen3, zen4, zen5]  # fp_ret_sse_avx_ops counts operations itself
      groups:
        - {cycles: cycles, flops: 'cpu/event=0x03,umask=0x0f/'}

memory-bandwidth:
  about: Bytes that each socket reads from memory and writes to it
  scope: uncore
  labels: [memory-read, memory-write]
  recipes:
    # UNC_M_CAS_COUNT_SCH0 and _SCH1, for a channel's two halves
    - cpus: [graniterapids, sierraforest]
      groups:
        - memory-read: 64 * uncore_imc/event=0x05,umask=0xcf/
          memory-write: 64 * uncore_imc/event=0x05,umask=0xf0/
          memory-read-sch1: 64 * uncore_imc/event=0x06,umask=0xcf/
          memory-write-sch1: 64 * uncore_imc/event=0x06,umask=0xf0/
    - has: uncore_imc/cas_count_read
      groups:
        - {memory-read: uncore_imc/cas_count_read, memory-write: uncore_imc/cas_count_write}
    - has: uncore_imc/data_reads
      groups:
        - {memory-read: uncore_imc/data_reads, memory-write: uncore_imc/data_writes}
    - has: uncore_imc_free_running/data_read
      groups:
        - memory-read: uncore_imc_free_running/data_read
          memory-write: uncore_imc_free_running/data_write
    - cpus: [zen4, zen5]  # umc_cas_cmd
      groups:
        - memory-read: 64 * amd_umc/event=0x0a,rdwrmask=1/
          memory-write: 64 * amd_umc/event=0x0a,rdwrmask=2/
    - has: hisi_sccl*_ddrc*/flux_rd  # HiSilicon Kunpeng
      groups:
        - memory-read: 32 * hisi_sccl*_ddrc*/flux_rd
          memory-write: 32 * hisi_sccl*_ddrc*/flux_wr
    - has: ali_drw_*/hif_rd  # Yitian 710, whose driver takes no groups
      groups:
        - memory-read: 64 * ali_drw_*/hif_rd
        - memory-write: 64 * ali_drw_*/hif_wr
        - memory-write-rmw: 64 * ali_drw_*/hif_rmw
    - has: nvidia_scf_pmu/cmem_rd_data  # NVIDIA Grace
      groups:
        - memory-read: 32 * nvidia_scf_pmu/cmem_rd_data
          memory-write: 1 * nvidia_scf_pmu/cmem_wr_total_bytes
    - has: nvidia_ucf_pmu/mem_bytes_rd  # NVIDIA Tegra410, filtered to the socket's own memory
      groups:
        - memory-read: 1 * nvidia_ucf_pmu/mem_bytes_rd,dst_loc_cmem=1/
          memory-write: 1 * nvidia_ucf_pmu/mem_bytes_wr,dst_loc_cmem=1/
    - has: uncore_dmc/read_txns  # ThunderX2
      groups:
        - {memory-read: 64 * uncore_dmc/read_txns, memory-write: 64 * uncore_dmc/write_txns}

power:
  about: Energy that each socket uses
  scope: uncore
  labels: [energy-package, energy-cores, energy-dram, energy-platform]
  recipes:
    - has: power_core/energy-core
      groups:
        - {energy-package: power/energy-pkg, energy-cores: power_core/energy-core}
    - groups:
        - energy-package: power/energy-pkg
          energy-cores: power/energy-cores
          energy-dram: power/energy-ram
          energy-platform: power/energy-psys
