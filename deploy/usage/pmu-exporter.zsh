#compdef pmu-exporter
# Made by `pmu-exporter completion zsh`. Do not edit.
local curcontext=$curcontext context state state_descr line
local -A opt_args
local -a subcommands=(
  "serve:Serve metrics (the default)"
  "scrape:Count for a while, print what /metrics would, and exit"
  "check:Validate the config, and say which events this host counts"
  "selftest:Count work with a known answer, and judge each count"
  "events:List the events, metrics and profiles that this host offers"
  "rules:Print Prometheus recording rules for the config's metrics"
  "stat:Print totals for a command, a pod, a job or the machine, as perf stat does"
  "top:Show a live table of containers"
  "ib:Show live receive and send rates of InfiniBand, RoCE and EFA ports"
  "record:Take a capture to a file"
  "report:Verify and read a capture's file"
  "completion:Print the script that completes these commands in a shell"
  "help:Show a command's flags and examples"
  "version:Print the version"
)
_arguments -C \
  "--version[Display program version information and exit]" \
  "-h[Show this help]" \
  "--help[Show this help]" \
  "*--config.file=[YAML, or cAdvisor's JSON]:value:_files" \
  "*--perf_events_config=[YAML, or cAdvisor's JSON]:value:_files" \
  "*--web.listen-address=[host\\:port, \\[\\:\\:1\\]\\:port or unix\\:PATH; may be repeated]:value: " \
  "*--web.config.file=[TLS and basic auth, in the Prometheus exporter-toolkit's format]:value:_files" \
  "--web.enable-lifecycle[Allow POST /-/reload]" \
  "*--web.telemetry-path=[Where the metrics are served]:value: " \
  "*--web.final-scrape-timeout=[After SIGTERM, the longest wait for Prometheus to fetch the last totals]:value: " \
  "--web.enable-captures[Serve the captures API]" \
  "--web.allow-unauthenticated-captures[Allow that API on a non-loopback address without credentials]" \
  "*--captures.dir=[Where capture files go]:value:_files" \
  "*--captures.retention=[How long a finished capture file is kept]:value: " \
  "*--captures.max-size=[The quota for all capture files]:value: " \
  "*--captures.max-memory=[The most that the buffers of all captures may take]:value: " \
  "*--path.sysfs=[The host's /sys]:value:_files" \
  "*--path.procfs=[The host's /proc]:value:_files" \
  "*--path.cgroupfs=[The cgroup tree, or a directory of mounts; by default found from the mount table]:value:_files" \
  "*--path.rootfs=[The host's /, for its log directories and sockets]:value:_files" \
  "*--runtime.socket=[A CRI, Docker or Podman socket, in place of the usual ones; may be repeated]:value:_files" \
  "--slurm.array-ids[Label array jobs, from their environment; needs CAP_SYS_PTRACE]" \
  "*--path.event-tables=[Event names, laid out as intel/perfmon or as the kernel's pmu-events]:value:_files" \
  "*--cpuid=[Resolve events as on this CPU\\: GenuineIntel-6-8F-8]:value: " \
  "*--pause.file=[While this file exists, release the hardware counters]:value:_files" \
  "*--engine=[How cgroups are counted; auto prefers shared]:value:(auto shared per-cgroup)" \
  "*--engine.per-cgroup.max-events=[The most events that the per-cgroup engine holds open]:value: " \
  "--collector.core[Events for each cgroup; on by default]" \
  "--no-collector.core[Events for each cgroup; on by default]" \
  "--collector.scheduler[Waits for a CPU, and who causes them; on by default]" \
  "--no-collector.scheduler[Waits for a CPU, and who causes them; on by default]" \
  "--collector.uncore[Events for each socket; on by default]" \
  "--no-collector.uncore[Events for each socket; on by default]" \
  "--collector.resctrl[Cache and memory traffic for each workload; writes to the host; off by default]" \
  "--no-collector.resctrl[Cache and memory traffic for each workload; writes to the host; off by default]" \
  "--collector.infiniband[Port counters; on by default]" \
  "--no-collector.infiniband[Port counters; on by default]" \
  "--collector.infiniband.node-metrics[The node_infiniband_* families, which a node_exporter has too; on by default]" \
  "--no-collector.infiniband.node-metrics[The node_infiniband_* families, which a node_exporter has too; on by default]" \
  "--collector.infiniband.netdev[Pauses, discards and ECN marks, from a RoCE port's network device; on by default]" \
  "--no-collector.infiniband.netdev[Pauses, discards and ECN marks, from a RoCE port's network device; on by default]" \
  "--collector.rdma[RDMA devices, objects and counters of each workload; off by default]" \
  "--no-collector.rdma[RDMA devices, objects and counters of each workload; off by default]" \
  "*--path.resctrl=[Where the host's resctrl is mounted]:value:_files" \
  "*--collector.resctrl.interval=[How often threads are checked, and scarce ids go to busier workloads]:value: " \
  "*--collector.resctrl.max-groups=[Make no group while all tools together have this many]:value: " \
  "*--collector.infiniband.device-include=[Read only the devices that match this regular expression]:value: " \
  "*--collector.infiniband.device-exclude=[Never read the devices that match this regular expression]:value: " \
  "*--log.level=[The least severe messages to log]:value:(debug info warn error)" \
  "*--log.format=[Log format]:value:(logfmt json)" \
  '1: :{_describe command subcommands}' '*:: :->command' && return
[[ $state == command ]] || return
local dashes=${words[(i)--]}
if ((dashes < CURRENT)); then
  shift $dashes words
  ((CURRENT -= dashes))
  _normal
  return
fi
case $words[1] in
  serve)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]" \
      "--version[Display program version information and exit]" \
      "*--config.file=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--perf_events_config=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--web.listen-address=[host\\:port, \\[\\:\\:1\\]\\:port or unix\\:PATH; may be repeated]:value: " \
      "*--web.config.file=[TLS and basic auth, in the Prometheus exporter-toolkit's format]:value:_files" \
      "--web.enable-lifecycle[Allow POST /-/reload]" \
      "*--web.telemetry-path=[Where the metrics are served]:value: " \
      "*--web.final-scrape-timeout=[After SIGTERM, the longest wait for Prometheus to fetch the last totals]:value: " \
      "--web.enable-captures[Serve the captures API]" \
      "--web.allow-unauthenticated-captures[Allow that API on a non-loopback address without credentials]" \
      "*--captures.dir=[Where capture files go]:value:_files" \
      "*--captures.retention=[How long a finished capture file is kept]:value: " \
      "*--captures.max-size=[The quota for all capture files]:value: " \
      "*--captures.max-memory=[The most that the buffers of all captures may take]:value: " \
      "*--path.sysfs=[The host's /sys]:value:_files" \
      "*--path.procfs=[The host's /proc]:value:_files" \
      "*--path.cgroupfs=[The cgroup tree, or a directory of mounts; by default found from the mount table]:value:_files" \
      "*--path.rootfs=[The host's /, for its log directories and sockets]:value:_files" \
      "*--runtime.socket=[A CRI, Docker or Podman socket, in place of the usual ones; may be repeated]:value:_files" \
      "--slurm.array-ids[Label array jobs, from their environment; needs CAP_SYS_PTRACE]" \
      "*--path.event-tables=[Event names, laid out as intel/perfmon or as the kernel's pmu-events]:value:_files" \
      "*--cpuid=[Resolve events as on this CPU\\: GenuineIntel-6-8F-8]:value: " \
      "*--pause.file=[While this file exists, release the hardware counters]:value:_files" \
      "*--engine=[How cgroups are counted; auto prefers shared]:value:(auto shared per-cgroup)" \
      "*--engine.per-cgroup.max-events=[The most events that the per-cgroup engine holds open]:value: " \
      "--collector.core[Events for each cgroup; on by default]" \
      "--no-collector.core[Events for each cgroup; on by default]" \
      "--collector.scheduler[Waits for a CPU, and who causes them; on by default]" \
      "--no-collector.scheduler[Waits for a CPU, and who causes them; on by default]" \
      "--collector.uncore[Events for each socket; on by default]" \
      "--no-collector.uncore[Events for each socket; on by default]" \
      "--collector.resctrl[Cache and memory traffic for each workload; writes to the host; off by default]" \
      "--no-collector.resctrl[Cache and memory traffic for each workload; writes to the host; off by default]" \
      "--collector.infiniband[Port counters; on by default]" \
      "--no-collector.infiniband[Port counters; on by default]" \
      "--collector.infiniband.node-metrics[The node_infiniband_* families, which a node_exporter has too; on by default]" \
      "--no-collector.infiniband.node-metrics[The node_infiniband_* families, which a node_exporter has too; on by default]" \
      "--collector.infiniband.netdev[Pauses, discards and ECN marks, from a RoCE port's network device; on by default]" \
      "--no-collector.infiniband.netdev[Pauses, discards and ECN marks, from a RoCE port's network device; on by default]" \
      "--collector.rdma[RDMA devices, objects and counters of each workload; off by default]" \
      "--no-collector.rdma[RDMA devices, objects and counters of each workload; off by default]" \
      "*--path.resctrl=[Where the host's resctrl is mounted]:value:_files" \
      "*--collector.resctrl.interval=[How often threads are checked, and scarce ids go to busier workloads]:value: " \
      "*--collector.resctrl.max-groups=[Make no group while all tools together have this many]:value: " \
      "*--collector.infiniband.device-include=[Read only the devices that match this regular expression]:value: " \
      "*--collector.infiniband.device-exclude=[Never read the devices that match this regular expression]:value: " \
      "*--log.level=[The least severe messages to log]:value:(debug info warn error)" \
      "*--log.format=[Log format]:value:(logfmt json)"
    ;;
  scrape)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]" \
      "*-e+[Events, as perf takes them\\: a,b or {a,b}\\:u]:value: " \
      "*--event=[Events, as perf takes them\\: a,b or {a,b}\\:u]:value: " \
      "*--uncore-event=[Events to count for each socket, whatever this host takes them for]:value: " \
      "*-M+[Metrics and groups of metrics, with commas between them]:value: " \
      "*--metrics=[Metrics and groups of metrics, with commas between them]:value: " \
      "*--wait=[How long to count]:value: " \
      "*--config.file=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--perf_events_config=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--path.sysfs=[The host's /sys]:value:_files" \
      "*--path.procfs=[The host's /proc]:value:_files" \
      "*--path.cgroupfs=[The cgroup tree, or a directory of mounts; by default found from the mount table]:value:_files" \
      "*--path.rootfs=[The host's /, for its log directories and sockets]:value:_files" \
      "*--runtime.socket=[A CRI, Docker or Podman socket, in place of the usual ones; may be repeated]:value:_files" \
      "--slurm.array-ids[Label array jobs, from their environment; needs CAP_SYS_PTRACE]" \
      "*--path.event-tables=[Event names, laid out as intel/perfmon or as the kernel's pmu-events]:value:_files" \
      "*--cpuid=[Resolve events as on this CPU\\: GenuineIntel-6-8F-8]:value: " \
      "*--engine=[How cgroups are counted; auto prefers shared]:value:(auto shared per-cgroup)" \
      "*--engine.per-cgroup.max-events=[The most events that the per-cgroup engine holds open]:value: " \
      "--collector.core[Events for each cgroup; on by default]" \
      "--no-collector.core[Events for each cgroup; on by default]" \
      "--collector.scheduler[Waits for a CPU, and who causes them; on by default]" \
      "--no-collector.scheduler[Waits for a CPU, and who causes them; on by default]" \
      "--collector.uncore[Events for each socket; on by default]" \
      "--no-collector.uncore[Events for each socket; on by default]" \
      "--collector.resctrl[Cache and memory traffic for each workload; writes to the host; off by default]" \
      "--no-collector.resctrl[Cache and memory traffic for each workload; writes to the host; off by default]" \
      "--collector.infiniband[Port counters; on by default]" \
      "--no-collector.infiniband[Port counters; on by default]" \
      "--collector.infiniband.node-metrics[The node_infiniband_* families, which a node_exporter has too; on by default]" \
      "--no-collector.infiniband.node-metrics[The node_infiniband_* families, which a node_exporter has too; on by default]" \
      "--collector.infiniband.netdev[Pauses, discards and ECN marks, from a RoCE port's network device; on by default]" \
      "--no-collector.infiniband.netdev[Pauses, discards and ECN marks, from a RoCE port's network device; on by default]" \
      "--collector.rdma[RDMA devices, objects and counters of each workload; off by default]" \
      "--no-collector.rdma[RDMA devices, objects and counters of each workload; off by default]" \
      "*--path.resctrl=[Where the host's resctrl is mounted]:value:_files" \
      "*--collector.resctrl.interval=[How often threads are checked, and scarce ids go to busier workloads]:value: " \
      "*--collector.resctrl.max-groups=[Make no group while all tools together have this many]:value: " \
      "*--collector.infiniband.device-include=[Read only the devices that match this regular expression]:value: " \
      "*--collector.infiniband.device-exclude=[Never read the devices that match this regular expression]:value: " \
      "*--log.level=[The least severe messages to log]:value:(debug info warn error)" \
      "*--log.format=[Log format]:value:(logfmt json)"
    ;;
  check)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]" \
      "*-e+[Events, as perf takes them\\: a,b or {a,b}\\:u]:value: " \
      "*--event=[Events, as perf takes them\\: a,b or {a,b}\\:u]:value: " \
      "*--uncore-event=[Events to count for each socket, whatever this host takes them for]:value: " \
      "*-M+[Metrics and groups of metrics, with commas between them]:value: " \
      "*--metrics=[Metrics and groups of metrics, with commas between them]:value: " \
      "--offline[Only validate the config]" \
      "*--format=[Output format]:value:(text json)" \
      "*--config.file=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--perf_events_config=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--web.config.file=[TLS and basic auth, in the Prometheus exporter-toolkit's format]:value:_files" \
      "*--path.sysfs=[The host's /sys]:value:_files" \
      "*--path.procfs=[The host's /proc]:value:_files" \
      "*--path.cgroupfs=[The cgroup tree, or a directory of mounts; by default found from the mount table]:value:_files" \
      "*--path.rootfs=[The host's /, for its log directories and sockets]:value:_files" \
      "*--runtime.socket=[A CRI, Docker or Podman socket, in place of the usual ones; may be repeated]:value:_files" \
      "--slurm.array-ids[Label array jobs, from their environment; needs CAP_SYS_PTRACE]" \
      "*--path.event-tables=[Event names, laid out as intel/perfmon or as the kernel's pmu-events]:value:_files" \
      "*--cpuid=[Resolve events as on this CPU\\: GenuineIntel-6-8F-8]:value: " \
      "*--engine=[How cgroups are counted; auto prefers shared]:value:(auto shared per-cgroup)" \
      "*--engine.per-cgroup.max-events=[The most events that the per-cgroup engine holds open]:value: " \
      "--collector.core[Events for each cgroup; on by default]" \
      "--no-collector.core[Events for each cgroup; on by default]" \
      "--collector.scheduler[Waits for a CPU, and who causes them; on by default]" \
      "--no-collector.scheduler[Waits for a CPU, and who causes them; on by default]" \
      "--collector.uncore[Events for each socket; on by default]" \
      "--no-collector.uncore[Events for each socket; on by default]" \
      "--collector.resctrl[Cache and memory traffic for each workload; writes to the host; off by default]" \
      "--no-collector.resctrl[Cache and memory traffic for each workload; writes to the host; off by default]" \
      "--collector.infiniband[Port counters; on by default]" \
      "--no-collector.infiniband[Port counters; on by default]" \
      "--collector.infiniband.node-metrics[The node_infiniband_* families, which a node_exporter has too; on by default]" \
      "--no-collector.infiniband.node-metrics[The node_infiniband_* families, which a node_exporter has too; on by default]" \
      "--collector.infiniband.netdev[Pauses, discards and ECN marks, from a RoCE port's network device; on by default]" \
      "--no-collector.infiniband.netdev[Pauses, discards and ECN marks, from a RoCE port's network device; on by default]" \
      "--collector.rdma[RDMA devices, objects and counters of each workload; off by default]" \
      "--no-collector.rdma[RDMA devices, objects and counters of each workload; off by default]" \
      "*--path.resctrl=[Where the host's resctrl is mounted]:value:_files" \
      "*--collector.resctrl.interval=[How often threads are checked, and scarce ids go to busier workloads]:value: " \
      "*--collector.resctrl.max-groups=[Make no group while all tools together have this many]:value: " \
      "*--collector.infiniband.device-include=[Read only the devices that match this regular expression]:value: " \
      "*--collector.infiniband.device-exclude=[Never read the devices that match this regular expression]:value: "
    ;;
  selftest)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]" \
      "*--profile=[Profiles to check, with commas between them; by default all]:value: " \
      "*--format=[Output format]:value:(text json)" \
      "*--save=[A new directory for the results and this host's PMU and CPU descriptions]:value:_files" \
      "*--config.file=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--perf_events_config=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--path.sysfs=[The host's /sys]:value:_files" \
      "*--path.procfs=[The host's /proc]:value:_files" \
      "*--path.cgroupfs=[The cgroup tree, or a directory of mounts; by default found from the mount table]:value:_files" \
      "*--path.event-tables=[Event names, laid out as intel/perfmon or as the kernel's pmu-events]:value:_files" \
      "*--cpuid=[Resolve events as on this CPU\\: GenuineIntel-6-8F-8]:value: " \
      "*--engine=[How cgroups are counted; auto prefers shared]:value:(auto shared per-cgroup)" \
      "*--engine.per-cgroup.max-events=[The most events that the per-cgroup engine holds open]:value: "
    ;;
  events)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]" \
      ":PATTERN: " \
      "*--config.file=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--perf_events_config=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--path.sysfs=[The host's /sys]:value:_files" \
      "*--path.event-tables=[Event names, laid out as intel/perfmon or as the kernel's pmu-events]:value:_files" \
      "*--cpuid=[Resolve events as on this CPU\\: GenuineIntel-6-8F-8]:value: " \
      "--collector.core[Events for each cgroup; on by default]" \
      "--no-collector.core[Events for each cgroup; on by default]" \
      "--collector.uncore[Events for each socket; on by default]" \
      "--no-collector.uncore[Events for each socket; on by default]"
    ;;
  rules)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]" \
      "*--config.file=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--perf_events_config=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--path.event-tables=[Event names, laid out as intel/perfmon or as the kernel's pmu-events]:value:_files" \
      "*--cpuid=[Resolve events as on this CPU\\: GenuineIntel-6-8F-8]:value: "
    ;;
  stat)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]" \
      ":COMMAND: " \
      "*-d+[How long; by default until Ctrl-C or the command's end]:value: " \
      "*--duration=[How long; by default until Ctrl-C or the command's end]:value: " \
      "*-e+[Events, as perf takes them\\: a,b or {a,b}\\:u]:value: " \
      "*--event=[Events, as perf takes them\\: a,b or {a,b}\\:u]:value: " \
      "*--uncore-event=[Events to count for each socket, whatever this host takes them for]:value: " \
      "*-M+[Metrics and groups of metrics, with commas between them]:value: " \
      "*--metrics=[Metrics and groups of metrics, with commas between them]:value: " \
      "*--profile=[Profiles to count, with commas between them]:value: " \
      "*--cgroup=[A cgroup's id or directory; may be repeated]:value: " \
      "*--target=[Cgroups by label\\: namespace=shop,pod=web-0; repeat it with another value for both]:value: " \
      "*--or-target=[Further cgroups, by labels of their own\\: unit=backup.service]:value: " \
      "-a[The whole machine, even with a command]" \
      "--all-cpus[The whole machine, even with a command]" \
      "*-I+[Print the counts of each interval; a bare number is milliseconds]:value: " \
      "*--interval-print=[Print the counts of each interval; a bare number is milliseconds]:value: " \
      "*--format=[Text goes to the standard error, and JSON to the standard output]:value:(text json)" \
      "*-o+[Write to this file instead]:value:_files" \
      "*--output=[Write to this file instead]:value:_files" \
      "*--url=[Count in this exporter, in place of here]:value: " \
      "*--url.timeout=[The longest that the exporter may be silent]:value: " \
      "*--tls.ca-file=[The CA of the exporter's certificate; by default the system's]:value:_files" \
      "*--tls.cert-file=[A client certificate]:value:_files" \
      "*--tls.key-file=[Its key, unless that is in the same file]:value:_files" \
      "*--tls.server-name=[The name in the exporter's certificate; by default the URL's host]:value: " \
      "--tls.insecure-skip-verify[Take any certificate from the exporter]" \
      "*--auth.user=[The user for basic auth]:value: " \
      "*--auth.password-file=[A file whose first line is the password]:value:_files" \
      "*--config.file=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--perf_events_config=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--path.sysfs=[The host's /sys]:value:_files" \
      "*--path.procfs=[The host's /proc]:value:_files" \
      "*--path.cgroupfs=[The cgroup tree, or a directory of mounts; by default found from the mount table]:value:_files" \
      "*--path.rootfs=[The host's /, for its log directories and sockets]:value:_files" \
      "*--runtime.socket=[A CRI, Docker or Podman socket, in place of the usual ones; may be repeated]:value:_files" \
      "--slurm.array-ids[Label array jobs, from their environment; needs CAP_SYS_PTRACE]" \
      "*--path.event-tables=[Event names, laid out as intel/perfmon or as the kernel's pmu-events]:value:_files" \
      "*--cpuid=[Resolve events as on this CPU\\: GenuineIntel-6-8F-8]:value: " \
      "*--engine=[How cgroups are counted; auto prefers shared]:value:(auto shared per-cgroup)" \
      "*--engine.per-cgroup.max-events=[The most events that the per-cgroup engine holds open]:value: "
    ;;
  top)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]" \
      "*-e+[Events, as perf takes them\\: a,b or {a,b}\\:u]:value: " \
      "*--event=[Events, as perf takes them\\: a,b or {a,b}\\:u]:value: " \
      "*--uncore-event=[Events to count for each socket, whatever this host takes them for]:value: " \
      "*-M+[Metrics and groups of metrics, with commas between them]:value: " \
      "*--metrics=[Metrics and groups of metrics, with commas between them]:value: " \
      "*--url=[Read this exporter, in place of counting here]:value: " \
      "*--url.timeout=[The longest that the exporter may be silent]:value: " \
      "*--tls.ca-file=[The CA of the exporter's certificate; by default the system's]:value:_files" \
      "*--tls.cert-file=[A client certificate]:value:_files" \
      "*--tls.key-file=[Its key, unless that is in the same file]:value:_files" \
      "*--tls.server-name=[The name in the exporter's certificate; by default the URL's host]:value: " \
      "--tls.insecure-skip-verify[Take any certificate from the exporter]" \
      "*--auth.user=[The user for basic auth]:value: " \
      "*--auth.password-file=[A file whose first line is the password]:value:_files" \
      "*--format=[Output format]:value:(text csv json)" \
      "*--interval=[The time between updates]:value: " \
      "*--count=[Print this many updates and exit]:value: " \
      "*--rows=[Print at most this many rows an update]:value: " \
      "*--sort=[cpus, wait, ipc, an event, name, or another column]:value: " \
      "--reverse[Lowest first]" \
      "*--filter=[Only cgroups with this text in their name or path]:value: " \
      "--all[Every cgroup, not only containers, jobs and services]" \
      "*--config.file=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--perf_events_config=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--path.sysfs=[The host's /sys]:value:_files" \
      "*--path.procfs=[The host's /proc]:value:_files" \
      "*--path.cgroupfs=[The cgroup tree, or a directory of mounts; by default found from the mount table]:value:_files" \
      "*--path.rootfs=[The host's /, for its log directories and sockets]:value:_files" \
      "*--runtime.socket=[A CRI, Docker or Podman socket, in place of the usual ones; may be repeated]:value:_files" \
      "--slurm.array-ids[Label array jobs, from their environment; needs CAP_SYS_PTRACE]" \
      "*--path.event-tables=[Event names, laid out as intel/perfmon or as the kernel's pmu-events]:value:_files" \
      "*--cpuid=[Resolve events as on this CPU\\: GenuineIntel-6-8F-8]:value: " \
      "*--engine=[How cgroups are counted; auto prefers shared]:value:(auto shared per-cgroup)" \
      "*--engine.per-cgroup.max-events=[The most events that the per-cgroup engine holds open]:value: " \
      "--collector.scheduler[Waits for a CPU, and who causes them; on by default]" \
      "--no-collector.scheduler[Waits for a CPU, and who causes them; on by default]" \
      "--collector.resctrl[Cache and memory traffic for each workload; writes to the host; off by default]" \
      "--no-collector.resctrl[Cache and memory traffic for each workload; writes to the host; off by default]" \
      "--collector.rdma[RDMA devices, objects and counters of each workload; off by default]" \
      "--no-collector.rdma[RDMA devices, objects and counters of each workload; off by default]" \
      "*--collector.resctrl.interval=[How often threads are checked, and scarce ids go to busier workloads]:value: " \
      "*--collector.resctrl.max-groups=[Make no group while all tools together have this many]:value: "
    ;;
  ib)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]" \
      "*-N+[What to show\\: adapter\\:port, adapter or total, separated by commas]:value: " \
      "--full[Show every port, and the total]" \
      "*--format=[Output format]:value:(text csv json)" \
      ":DELAY: " \
      ":COUNT: " \
      "*--config.file=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--perf_events_config=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--path.sysfs=[The host's /sys]:value:_files" \
      "*--collector.infiniband.device-include=[Read only the devices that match this regular expression]:value: " \
      "*--collector.infiniband.device-exclude=[Never read the devices that match this regular expression]:value: "
    ;;
  record)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]" \
      ":COMMAND: " \
      "*-o+[The file to write; by default capture-DATE-TIME.pmu]:value:_files" \
      "*--output=[The file to write; by default capture-DATE-TIME.pmu]:value:_files" \
      "--force[Replace that file if it exists]" \
      "*-d+[How long; by default until Ctrl-C or the command's end]:value: " \
      "*--duration=[How long; by default until Ctrl-C or the command's end]:value: " \
      "*-e+[Events, as perf takes them\\: a,b or {a,b}\\:u]:value: " \
      "*--event=[Events, as perf takes them\\: a,b or {a,b}\\:u]:value: " \
      "*--uncore-event=[Events to count for each socket, whatever this host takes them for]:value: " \
      "*-M+[Metrics and groups of metrics, with commas between them]:value: " \
      "*--metrics=[Metrics and groups of metrics, with commas between them]:value: " \
      "*--profile=[Profiles to count, with commas between them]:value: " \
      "*--cgroup=[A cgroup's id or directory; may be repeated]:value: " \
      "*--target=[Cgroups by label\\: namespace=shop,pod=web-0; repeat it with another value for both]:value: " \
      "*--or-target=[Further cgroups, by labels of their own\\: unit=backup.service]:value: " \
      "*-i+[Between samples, from 1ms]:value: " \
      "*--interval=[Between samples, from 1ms]:value: " \
      "*--ib-port=[InfiniBand ports, as mlx5_0\\:1, or all]:value: " \
      "*--split.size=[Start a new file at this size, such as 200MiB]:value: " \
      "*--split.keep=[Keep only this many of the newest files]:value: " \
      "*--request=[A capture's body in YAML or JSON, for all other settings]:value:_files" \
      "*--attach=[A file to store in it at the end; may be repeated]:value:_files" \
      "-q[Print only warnings and errors]" \
      "--quiet[Print only warnings and errors]" \
      "*--url=[Record in this exporter, and fetch the file from it]:value: " \
      "*--url.timeout=[The longest that the exporter may be silent]:value: " \
      "*--tls.ca-file=[The CA of the exporter's certificate; by default the system's]:value:_files" \
      "*--tls.cert-file=[A client certificate]:value:_files" \
      "*--tls.key-file=[Its key, unless that is in the same file]:value:_files" \
      "*--tls.server-name=[The name in the exporter's certificate; by default the URL's host]:value: " \
      "--tls.insecure-skip-verify[Take any certificate from the exporter]" \
      "*--auth.user=[The user for basic auth]:value: " \
      "*--auth.password-file=[A file whose first line is the password]:value:_files" \
      "*--config.file=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--perf_events_config=[YAML, or cAdvisor's JSON]:value:_files" \
      "*--path.sysfs=[The host's /sys]:value:_files" \
      "*--path.procfs=[The host's /proc]:value:_files" \
      "*--path.cgroupfs=[The cgroup tree, or a directory of mounts; by default found from the mount table]:value:_files" \
      "*--path.rootfs=[The host's /, for its log directories and sockets]:value:_files" \
      "*--runtime.socket=[A CRI, Docker or Podman socket, in place of the usual ones; may be repeated]:value:_files" \
      "--slurm.array-ids[Label array jobs, from their environment; needs CAP_SYS_PTRACE]" \
      "*--path.event-tables=[Event names, laid out as intel/perfmon or as the kernel's pmu-events]:value:_files" \
      "*--cpuid=[Resolve events as on this CPU\\: GenuineIntel-6-8F-8]:value: " \
      "*--engine=[How cgroups are counted; auto prefers shared]:value:(auto shared per-cgroup)" \
      "*--engine.per-cgroup.max-events=[The most events that the per-cgroup engine holds open]:value: " \
      "--collector.scheduler[Waits for a CPU, and who causes them; on by default]" \
      "--no-collector.scheduler[Waits for a CPU, and who causes them; on by default]"
    ;;
  report)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]" \
      "*:FILE:_files" \
      "*--format=[trace is for Perfetto, and html is one page of plots]:value:(text csv json trace html)" \
      "--summary[With csv\\: the summary in place of the samples]" \
      "--waits[With csv\\: rows for waits too, which the other formats always have]" \
      "--samples[With json\\: the samples as well as the summary]" \
      "*--match=[Only the names or ids that contain this regular expression]:value: " \
      "*--from=[Only from this long after the start]:value: " \
      "*--to=[Only up to this long after the start]:value: " \
      "*--extract=[Write the attachments to this directory]:value:_files"
    ;;
  completion)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]" \
      ":SHELL:(bash zsh fish)"
    ;;
  help)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]" \
      ":COMMAND:(serve scrape check selftest events rules stat top ib record report completion help version)" \
      "--man[Print the man page, in roff]"
    ;;
  version)
    _arguments \
      "-h[Show this help]" \
      "--help[Show this help]"
    ;;
esac
