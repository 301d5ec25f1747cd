#include "app/daemon/confinement.h"

#include <linux/capability.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/os/capabilities.h"
#include "base/os/files.h"
#include "counting/bpf/locked_memory.h"
#include "perf/events/tracepoints.h"

namespace pmu {

Result<Fd> confine(HostSettings& host, const CollectorList& collectors, bool writes_captures,
                   const Log& log) {
  Fd tracefs = hold_tracefs(host.paths);
  const auto held = held_capabilities();
  PMU_TRY(held);
  const auto paranoid = parse_real(read_value("/proc/sys/kernel/perf_event_paranoid").value_or(""));
  // The usual sockets of runtimes are root's, but a rootless one is its user's.
  const bool foreign_sockets = ::geteuid() != 0 || !host.names.sockets.empty();
  Duties duties{.paranoid = !paranoid || *paranoid > 2,
                .writes_for_others = writes_captures || foreign_sockets,
                .reads_environments = host.names.reads_array_ids};
  collectors.add_duties(duties);
  const CapabilitySet kept = needed_capabilities(*held, duties);
  if (host.names.reads_array_ids &&
      !(kept[CAP_SYS_PTRACE] && (kept[CAP_DAC_READ_SEARCH] || kept[CAP_DAC_OVERRIDE]))) {
    log.write(LogLevel::kWarn, "cannot read the array ids of other users' jobs",
              {{"remedy", "grant CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH"}});
  }
  raise_locked_memory_limit();
  PMU_TRY(keep_only(kept));
  log.write(LogLevel::kInfo, "gave up the privileges that serving does not need",
            {{"kept", capability_names(kept)}});
  return tracefs;
}

}  // namespace pmu
