# shellcheck shell=bash
# Made by `pmu-exporter completion bash`. Do not edit.
_pmu_exporter() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local command='' words='' word
  # bash cuts --flag=value into three words.
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $current != = ]] || current=''
  COMPREPLY=()
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $word in
      --)
        [[ $previous != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "$current")
        return
        ;;
      serve | scrape | check | selftest | events | rules | stat | top | ib | record | report | completion | help | version) command=${command:-$word} ;;
    esac
  done
  case $command in
    '')
      case $previous in
        --engine) words='auto shared per-cgroup' ;;
        --log.level) words='debug info warn error' ;;
        --log.format) words='logfmt json' ;;
        --config.file | --perf_events_config | --web.listen-address | --web.config.file | --web.telemetry-path | --web.final-scrape-timeout | --captures.dir | --captures.retention | --captures.max-size | --captures.max-memory | --path.sysfs | --path.procfs | --path.cgroupfs | --path.rootfs | --runtime.socket | --path.event-tables | --cpuid | --pause.file | --engine.per-cgroup.max-events | --path.resctrl | --collector.resctrl.interval | --collector.resctrl.max-groups | --collector.infiniband.device-include | --collector.infiniband.device-exclude) ;;
        *) [[ $current == -* ]] && words='--version -h --help --config.file --perf_events_config --web.listen-address --web.config.file --web.enable-lifecycle --web.telemetry-path --web.final-scrape-timeout --web.enable-captures --web.allow-unauthenticated-captures --captures.dir --captures.retention --captures.max-size --captures.max-memory --path.sysfs --path.procfs --path.cgroupfs --path.rootfs --runtime.socket --slurm.array-ids --path.event-tables --cpuid --pause.file --engine --engine.per-cgroup.max-events --collector.core --no-collector.core --collector.scheduler --no-collector.scheduler --collector.uncore --no-collector.uncore --collector.resctrl --no-collector.resctrl --collector.infiniband --no-collector.infiniband --collector.infiniband.node-metrics --no-collector.infiniband.node-metrics --collector.infiniband.netdev --no-collector.infiniband.netdev --collector.rdma --no-collector.rdma --path.resctrl --collector.resctrl.interval --collector.resctrl.max-groups --collector.infiniband.device-include --collector.infiniband.device-exclude --log.level --log.format' || words='serve scrape check selftest events rules stat top ib record report completion help version' ;;
      esac
      ;;
    serve)
      case $previous in
        --engine) words='auto shared per-cgroup' ;;
        --log.level) words='debug info warn error' ;;
        --log.format) words='logfmt json' ;;
        --config.file | --perf_events_config | --web.listen-address | --web.config.file | --web.telemetry-path | --web.final-scrape-timeout | --captures.dir | --captures.retention | --captures.max-size | --captures.max-memory | --path.sysfs | --path.procfs | --path.cgroupfs | --path.rootfs | --runtime.socket | --path.event-tables | --cpuid | --pause.file | --engine.per-cgroup.max-events | --path.resctrl | --collector.resctrl.interval | --collector.resctrl.max-groups | --collector.infiniband.device-include | --collector.infiniband.device-exclude) ;;
        *) [[ $current == -* ]] && words='-h --help --version --config.file --perf_events_config --web.listen-address --web.config.file --web.enable-lifecycle --web.telemetry-path --web.final-scrape-timeout --web.enable-captures --web.allow-unauthenticated-captures --captures.dir --captures.retention --captures.max-size --captures.max-memory --path.sysfs --path.procfs --path.cgroupfs --path.rootfs --runtime.socket --slurm.array-ids --path.event-tables --cpuid --pause.file --engine --engine.per-cgroup.max-events --collector.core --no-collector.core --collector.scheduler --no-collector.scheduler --collector.uncore --no-collector.uncore --collector.resctrl --no-collector.resctrl --collector.infiniband --no-collector.infiniband --collector.infiniband.node-metrics --no-collector.infiniband.node-metrics --collector.infiniband.netdev --no-collector.infiniband.netdev --collector.rdma --no-collector.rdma --path.resctrl --collector.resctrl.interval --collector.resctrl.max-groups --collector.infiniband.device-include --collector.infiniband.device-exclude --log.level --log.format' || words='' ;;
      esac
      ;;
    scrape)
      case $previous in
        --engine) words='auto shared per-cgroup' ;;
        --log.level) words='debug info warn error' ;;
        --log.format) words='logfmt json' ;;
        -e | --event | --uncore-event | -M | --metrics | --wait | --config.file | --perf_events_config | --path.sysfs | --path.procfs | --path.cgroupfs | --path.rootfs | --runtime.socket | --path.event-tables | --cpuid | --engine.per-cgroup.max-events | --path.resctrl | --collector.resctrl.interval | --collector.resctrl.max-groups | --collector.infiniband.device-include | --collector.infiniband.device-exclude) ;;
        *) [[ $current == -* ]] && words='-h --help -e --event --uncore-event -M --metrics --wait --config.file --perf_events_config --path.sysfs --path.procfs --path.cgroupfs --path.rootfs --runtime.socket --slurm.array-ids --path.event-tables --cpuid --engine --engine.per-cgroup.max-events --collector.core --no-collector.core --collector.scheduler --no-collector.scheduler --collector.uncore --no-collector.uncore --collector.resctrl --no-collector.resctrl --collector.infiniband --no-collector.infiniband --collector.infiniband.node-metrics --no-collector.infiniband.node-metrics --collector.infiniband.netdev --no-collector.infiniband.netdev --collector.rdma --no-collector.rdma --path.resctrl --collector.resctrl.interval --collector.resctrl.max-groups --collector.infiniband.device-include --collector.infiniband.device-exclude --log.level --log.format' || words='' ;;
      esac
      ;;
    check)
      case $previous in
        --format) words='text json' ;;
        --engine) words='auto shared per-cgroup' ;;
        -e | --event | --uncore-event | -M | --metrics | --config.file | --perf_events_config | --web.config.file | --path.sysfs | --path.procfs | --path.cgroupfs | --path.rootfs | --runtime.socket | --path.event-tables | --cpuid | --engine.per-cgroup.max-events | --path.resctrl | --collector.resctrl.interval | --collector.resctrl.max-groups | --collector.infiniband.device-include | --collector.infiniband.device-exclude) ;;
        *) [[ $current == -* ]] && words='-h --help -e --event --uncore-event -M --metrics --offline --format --config.file --perf_events_config --web.config.file --path.sysfs --path.procfs --path.cgroupfs --path.rootfs --runtime.socket --slurm.array-ids --path.event-tables --cpuid --engine --engine.per-cgroup.max-events --collector.core --no-collector.core --collector.scheduler --no-collector.scheduler --collector.uncore --no-collector.uncore --collector.resctrl --no-collector.resctrl --collector.infiniband --no-collector.infiniband --collector.infiniband.node-metrics --no-collector.infiniband.node-metrics --collector.infiniband.netdev --no-collector.infiniband.netdev --collector.rdma --no-collector.rdma --path.resctrl --collector.resctrl.interval --collector.resctrl.max-groups --collector.infiniband.device-include --collector.infiniband.device-exclude' || words='' ;;
      esac
      ;;
    selftest)
      case $previous in
        --format) words='text json' ;;
        --engine) words='auto shared per-cgroup' ;;
        --profile | --save | --config.file | --perf_events_config | --path.sysfs | --path.procfs | --path.cgroupfs | --path.event-tables | --cpuid | --engine.per-cgroup.max-events) ;;
        *) [[ $current == -* ]] && words='-h --help --profile --format --save --config.file --perf_events_config --path.sysfs --path.procfs --path.cgroupfs --path.event-tables --cpuid --engine --engine.per-cgroup.max-events' || words='' ;;
      esac
      ;;
    events)
      case $previous in
        --config.file | --perf_events_config | --path.sysfs | --path.event-tables | --cpuid) ;;
        *) [[ $current == -* ]] && words='-h --help --config.file --perf_events_config --path.sysfs --path.event-tables --cpuid --collector.core --no-collector.core --collector.uncore --no-collector.uncore' || words='' ;;
      esac
      ;;
    rules)
      case $previous in
        --config.file | --perf_events_config | --path.event-tables | --cpuid) ;;
        *) [[ $current == -* ]] && words='-h --help --config.file --perf_events_config --path.event-tables --cpuid' || words='' ;;
      esac
      ;;
    stat)
      case $previous in
        --format) words='text json' ;;
        --engine) words='auto shared per-cgroup' ;;
        -d | --duration | -e | --event | --uncore-event | -M | --metrics | --profile | --cgroup | --target | --or-target | -I | --interval-print | -o | --output | --url | --url.timeout | --tls.ca-file | --tls.cert-file | --tls.key-file | --tls.server-name | --auth.user | --auth.password-file | --config.file | --perf_events_config | --path.sysfs | --path.procfs | --path.cgroupfs | --path.rootfs | --runtime.socket | --path.event-tables | --cpuid | --engine.per-cgroup.max-events) ;;
        *) [[ $current == -* ]] && words='-h --help -d --duration -e --event --uncore-event -M --metrics --profile --cgroup --target --or-target -a --all-cpus -I --interval-print --format -o --output --url --url.timeout --tls.ca-file --tls.cert-file --tls.key-file --tls.server-name --tls.insecure-skip-verify --auth.user --auth.password-file --config.file --perf_events_config --path.sysfs --path.procfs --path.cgroupfs --path.rootfs --runtime.socket --slurm.array-ids --path.event-tables --cpuid --engine --engine.per-cgroup.max-events' || words='' ;;
      esac
      ;;
    top)
      case $previous in
        --format) words='text csv json' ;;
        --engine) words='auto shared per-cgroup' ;;
        -e | --event | --uncore-event | -M | --metrics | --url | --url.timeout | --tls.ca-file | --tls.cert-file | --tls.key-file | --tls.server-name | --auth.user | --auth.password-file | --interval | --count | --rows | --sort | --filter | --config.file | --perf_events_config | --path.sysfs | --path.procfs | --path.cgroupfs | --path.rootfs | --runtime.socket | --path.event-tables | --cpuid | --engine.per-cgroup.max-events | --collector.resctrl.interval | --collector.resctrl.max-groups) ;;
        *) [[ $current == -* ]] && words='-h --help -e --event --uncore-event -M --metrics --url --url.timeout --tls.ca-file --tls.cert-file --tls.key-file --tls.server-name --tls.insecure-skip-verify --auth.user --auth.password-file --format --interval --count --rows --sort --reverse --filter --all --config.file --perf_events_config --path.sysfs --path.procfs --path.cgroupfs --path.rootfs --runtime.socket --slurm.array-ids --path.event-tables --cpuid --engine --engine.per-cgroup.max-events --collector.scheduler --no-collector.scheduler --collector.resctrl --no-collector.resctrl --collector.rdma --no-collector.rdma --collector.resctrl.interval --collector.resctrl.max-groups' || words='' ;;
      esac
      ;;
    ib)
      case $previous in
        --format) words='text csv json' ;;
        -N | --config.file | --perf_events_config | --path.sysfs | --collector.infiniband.device-include | --collector.infiniband.device-exclude) ;;
        *) [[ $current == -* ]] && words='-h --help -N --full --format --config.file --perf_events_config --path.sysfs --collector.infiniband.device-include --collector.infiniband.device-exclude' || words='' ;;
      esac
      ;;
    record)
      case $previous in
        --engine) words='auto shared per-cgroup' ;;
        -o | --output | -d | --duration | -e | --event | --uncore-event | -M | --metrics | --profile | --cgroup | --target | --or-target | -i | --interval | --ib-port | --split.size | --split.keep | --request | --attach | --url | --url.timeout | --tls.ca-file | --tls.cert-file | --tls.key-file | --tls.server-name | --auth.user | --auth.password-file | --config.file | --perf_events_config | --path.sysfs | --path.procfs | --path.cgroupfs | --path.rootfs | --runtime.socket | --path.event-tables | --cpuid | --engine.per-cgroup.max-events) ;;
        *) [[ $current == -* ]] && words='-h --help -o --output --force -d --duration -e --event --uncore-event -M --metrics --profile --cgroup --target --or-target -i --interval --ib-port --split.size --split.keep --request --attach -q --quiet --url --url.timeout --tls.ca-file --tls.cert-file --tls.key-file --tls.server-name --tls.insecure-skip-verify --auth.user --auth.password-file --config.file --perf_events_config --path.sysfs --path.procfs --path.cgroupfs --path.rootfs --runtime.socket --slurm.array-ids --path.event-tables --cpuid --engine --engine.per-cgroup.max-events --collector.scheduler --no-collector.scheduler' || words='' ;;
      esac
      ;;
    report)
      case $previous in
        --format) words='text csv json trace html' ;;
        --match | --from | --to | --extract) ;;
        *) [[ $current == -* ]] && words='-h --help --format --summary --waits --samples --match --from --to --extract' || words='' ;;
      esac
      ;;
    completion)
      case $previous in
        *) [[ $current == -* ]] && words='-h --help' || words='bash zsh fish' ;;
      esac
      ;;
    help)
      case $previous in
        *) [[ $current == -* ]] && words='-h --help --man' || words='serve scrape check selftest events rules stat top ib record report completion help version' ;;
      esac
      ;;
    version)
      case $previous in
        *) [[ $current == -* ]] && words='-h --help' || words='' ;;
      esac
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _pmu_exporter pmu-exporter
