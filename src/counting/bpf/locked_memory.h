#pragma once

namespace pmu {

/// Before Linux 5.11 BPF's maps count as locked memory. This lifts the limit on that as far as the
/// process may, so call it before giving up CAP_SYS_RESOURCE.
void raise_locked_memory_limit();

}  // namespace pmu
