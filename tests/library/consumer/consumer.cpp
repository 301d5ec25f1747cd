// Usage: consumer EVENT
// Prints the count for touching 1,000 pages and running 10,000,000 instructions.
#include <pmu/pmu.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>

// A program may use any name that the library keeps to itself. If the library called this one in
// place of its own, no event would have a name.
namespace pmu {
std::string_view trim(std::string_view /*text*/) {
  return {};
}
}  // namespace pmu

namespace {

constexpr std::size_t kPages = 1000;

__attribute__((no_sanitize("address", "thread"))) void work(volatile char* pages,
                                                            std::size_t page_size) {
  for (std::size_t page = 0; page < kPages; ++page) pages[page * page_size] = 1;
  for (int round = 0; round < 5000; ++round) asm volatile(".rept 2000\nnop\n.endr");
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  const auto page_size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* pages =
      mmap(nullptr, kPages * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(pages, kPages * page_size, MADV_NOHUGEPAGE);
  try {
    const pmu::Counts counts =
        pmu::count({arguments[1]}, [&] { work(static_cast<char*>(pages), page_size); });
    std::puts(std::to_string(counts[0].scaled.value()).c_str());
    return 0;
  } catch (const pmu::CountError& error) {
    std::printf("%s: %s\n", std::string{error.reason()}.c_str(), error.what());
    return 1;
  }
}
