#include "counting/bpf/object.h"

#include <bpf/libbpf.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <mutex>

#include "counting/bpf/locked_memory.h"
#include "counting/bpf/refusal.h"

namespace pmu {

Result<BpfObject> load_object(std::string_view compiled, std::span<const std::byte> settings,
                              std::initializer_list<MapSize> sizes) {
  // libbpf sets globals without a lock, and each load takes megabytes for the kernel's types.
  static std::mutex one_at_a_time;
  const std::lock_guard lock{one_at_a_time};
  raise_locked_memory_limit();
  // libbpf writes to stderr, outside the log's format.
  if (std::getenv("PMU_EXPORTER_BPF_DEBUG") == nullptr) libbpf_set_print(nullptr);
  bpf_object_open_opts options{.sz = sizeof options, .object_name = "pmu_exporter"};
  BpfObject object{bpf_object__open_mem(compiled.data(), compiled.size(), &options),
                   bpf_object__close};
  if (!object) return bpf_error("opening the BPF program", errno);

  for (const auto& [name, entries, value_bytes] : sizes) {
    bpf_map* map = bpf_object__find_map_by_name(object.get(), name);
    bpf_map__set_max_entries(map, static_cast<__u32>(std::max<std::size_t>(entries, 1)));
    if (value_bytes > 0) bpf_map__set_value_size(map, static_cast<__u32>(value_bytes));
  }
  int status =
      bpf_map__set_initial_value(bpf_object__find_map_by_name(object.get(), ".rodata.settings"),
                                 settings.data(), settings.size());
  if (status == 0) status = bpf_object__load(object.get());
  if (status != 0) return explain_load_failure(-status);
  return object;
}

Result<BpfLinks> attach_programs(const bpf_object* object) {
  BpfLinks links;
  bpf_program* program = nullptr;
  bpf_object__for_each_program(program, object) {
    if (bpf_program__type(program) != BPF_PROG_TYPE_TRACING) continue;
    bpf_link* link = bpf_program__attach(program);
    if (link == nullptr) return bpf_error("attaching the BPF program", errno);
    links.emplace_back(link, bpf_link__destroy);
  }
  return links;
}

void Unmap::operator()(std::byte* memory) const {
  ::munmap(memory, bytes);
}

MappedArray map_array(const bpf_object* object, const char* name) {
  const bpf_map* map = bpf_object__find_map_by_name(object, name);
  const std::size_t bytes = std::size_t{bpf_map__max_entries(map)} * bpf_map__value_size(map);
  void* memory = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, bpf_map__fd(map), 0);
  return {memory == MAP_FAILED ? nullptr : static_cast<std::byte*>(memory), Unmap{bytes}};
}

NoticeRing::NoticeRing(const bpf_object* object)
    : descriptor_(bpf_object__find_map_fd_by_name(object, "notices")),
      ring_(ring_buffer__new(descriptor_, on_record, this, nullptr)) {}

NoticeRing::~NoticeRing() {
  ring_buffer__free(ring_);
}

void NoticeRing::take(const Handler& handler) {
  // More than a ring holds. Stopping there keeps steady churn from starving a scrape.
  constexpr std::size_t kMostAtOnce = 32768;
  handler_ = &handler;
  records_left_ = kMostAtOnce;
  ring_buffer__consume(ring_);
  handler_ = nullptr;
}

int NoticeRing::on_record(void* context, void* bytes, std::size_t size) {
  NoticeRing& ring = *static_cast<NoticeRing*>(context);
  (*ring.handler_)({static_cast<const char*>(bytes), size});
  return --ring.records_left_ > 0 ? 0 : -EAGAIN;
}

}  // namespace pmu
