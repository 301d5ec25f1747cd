#include "library/counting.h"

#include <sched.h>
#include <sys/mman.h>

#include <thread>

#include "base/os/process.h"
#include "support/loads.h"

namespace pmu::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// One fault for each page, also under a sanitizer.
__attribute__((no_sanitize("address", "thread"))) void fault(std::size_t pages) {
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  void* const memory =
      ::mmap(nullptr, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (std::size_t i = 0; i < pages; ++i) {
    *static_cast<volatile char*>(memory) = 1;
    ::madvise(memory, page, MADV_DONTNEED);
  }
  ::munmap(memory, page);
}

std::vector<int> allowed_cpus() {
  cpu_set_t mask;
  ::sched_getaffinity(0, sizeof mask, &mask);
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) cpus.push_back(cpu);
  }
  return cpus;
}

void sleep_ten_times() {
  for (int i = 0; i < 10; ++i) std::this_thread::sleep_for(5ms);
}

using Library = Countable;

TEST_F(Library, GivesTheValueTheTimesAndTheScaledValue) {
  for (const bool grouped : {false, true}) {
    const Counts counts = count({"page-faults", "task-clock"}, {.grouped = grouped}, [] {
      fault(2000);
      spin(20ms)();
    });
    const Count& faults = counts.at("page-faults");
    EXPECT_NEAR(static_cast<double>(faults.value), 2000, 20);
    EXPECT_EQ(faults.scaled, faults.value);
    EXPECT_GE(faults.time_enabled, 19ms);
    EXPECT_EQ(faults.time_running, faults.time_enabled);
    EXPECT_EQ(counts[1].name, "task-clock");
    EXPECT_GE(counts[1].value, 19'000'000);
  }
}

TEST_F(Library, ReusesASetAndCountsNothingBetweenItsScopes) {
  CounterSet set{{"page-faults", "minor-faults"}};
  const auto open = count_open_descriptors();
  for (const int pages : {3000, 1000, 2000}) {
    fault(500);
    Counts counts;
    {
      const ScopedCount scope{set, counts};
      fault(pages);
    }
    for (const Count& one : counts)
      EXPECT_NEAR(static_cast<double>(one.value), pages, 20) << one.name;
    EXPECT_EQ(count_open_descriptors(), open);
  }
}

TEST_F(Library, CountsOnlyTheCallingThread) {
  const Counts counts = count({"page-faults"}, [] { std::thread{fault, 20000}.join(); });
  EXPECT_LT(counts[0].value, 2000);
}

TEST_F(Library, RestoresDescriptorsAndAffinityWhenTheWorkThrows) {
  const auto open = count_open_descriptors();
  const std::vector<int> cpus = allowed_cpus();
  std::vector<int> meanwhile;
  const auto work = [&] {
    meanwhile = allowed_cpus();
    throw std::domain_error{"the work's own"};
  };
  EXPECT_THROW(count({"page-faults", "task-clock"}, {.cpu = cpus.back()}, work), std::domain_error);
  EXPECT_THAT(meanwhile, testing::ElementsAre(cpus.back()));
  EXPECT_EQ(allowed_cpus(), cpus);
  EXPECT_EQ(count_open_descriptors(), open);
}

TEST_F(Library, TakesBackTheAttributesThatItGives) {
  perf_event_attr attributes = attributes_of("major-faults").at(0);
  EXPECT_EQ(attributes.type, PERF_TYPE_SOFTWARE);
  EXPECT_EQ(attributes.config, PERF_COUNT_SW_PAGE_FAULTS_MAJ);
  attributes.config = PERF_COUNT_SW_PAGE_FAULTS;
  attributes.inherit = 1;
  const Counts counts =
      count({{"mine", attributes}, "page-faults"}, [] { std::thread{fault, 20000}.join(); });
  EXPECT_NEAR(static_cast<double>(counts.at("mine").value), 21000, 1000);
  EXPECT_LT(counts.at("page-faults").value, 2000);
}

TEST_F(Library, CountsAKernelEventInTheKernel) {
  if (::geteuid() != 0) GTEST_SKIP() << "NOT TESTED: this needs root";
  for (const Count& one : count({"context-switches", "sched:sched_switch"}, sleep_ten_times)) {
    EXPECT_GE(one.value, 5) << one.name;
  }
}

TEST_F(Library, CountsUserSpaceWithoutPrivilegeAndRefusesKernelEvents) {
  if (paranoia() != 2) GTEST_SKIP() << "NOT TESTED: this needs kernel.perf_event_paranoid at 2";
  const auto as_a_user = [] {
    if (::geteuid() == 0 && ::setuid(65534) != 0) ::_exit(1);
    const Counts counts = count({"page-faults"}, [] { fault(5000); });
    std::fprintf(stderr, "%ld thousand; %s", static_cast<long>(counts[0].value / 1000),
                 refusal_of([] { count({"context-switches"}, sleep_ten_times); }).c_str());
    ::_exit(0);
  };
  EXPECT_EXIT(as_a_user(), testing::ExitedWithCode(0),
              "5 thousand; permission: .*paranoid is 2.*only in the kernel.*CAP_PERFMON");
}

TEST_F(Library, SaysThatThereIsNoPmuOrCountsInstructions) {
  Counts counts;
  const std::string refusal = refusal_of([&] { counts = count({"instructions"}, spin(20ms)); });
  if (refusal == "no error") {
    EXPECT_GT(counts[0].scaled, 1000);
  } else {
    EXPECT_THAT(refusal, AllOf(StartsWith("no_pmu: "), HasSubstr("hypervisor")));
  }
}

TEST_F(Library, LeavesNothingOpenAfterARefusal) {
  const auto open = count_open_descriptors();
  perf_event_attr nonsense = attributes_of("page-faults").at(0);
  nonsense.config = 9999;
  for (const bool grouped : {false, true}) {
    EXPECT_THAT(refusal_of([&] {
                  count({"page-faults", {"nonsense", nonsense}}, {.grouped = grouped}, [] {});
                }),
                StartsWith("not_supported: cannot count nonsense"));
  }
  for (const int cpu : {-1, 8191, 100000}) {
    EXPECT_THAT(refusal_of([&] { count({"page-faults"}, {.cpu = cpu}, [] { FAIL(); }); }),
                StartsWith("invalid_argument: cannot pin the thread to CPU"));
  }
  EXPECT_EQ(count_open_descriptors(), open);
}

TEST_F(Library, RefusesWhatWouldCountTheWrongThing) {
  CounterSet set{{"page-faults"}};
  const auto use = [&] { set.count([] {}); };
  std::thread{[&] { EXPECT_THAT(refusal_of(use), HasSubstr("on each thread")); }}.join();
  EXPECT_THAT(refusal_of([&] { set.count(use); }), HasSubstr("counting already"));
  EXPECT_EQ(refusal_of(use), "no error");
  EXPECT_THAT(refusal_of([&] { (void)set.count([] {}).at("cycles"); }),
              StartsWith("invalid_argument: there is no count of \"cycles\""));
  const CounterSet heir = std::move(set);
  EXPECT_THAT(refusal_of(use), HasSubstr("moved from"));
}

TEST_F(Library, GoesOnCountingWhenAForkedChildLeavesTheScope) {
  CounterSet set{{"page-faults"}};
  Counts counts;
  std::optional<ScopedCount> scope{std::in_place, set, counts};
  EXPECT_EQ(Child{[&] { scope.reset(); }}.wait(), 0);
  fault(5000);
  scope.reset();
  EXPECT_GE(counts[0].value, 5000);
}

TEST_F(Library, LeavesTheEnvironmentAlone) {
  const auto environment = [] {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
    return entries;
  };
  // An unknown name is looked for everywhere, in libpfm too.
  EXPECT_THAT(refusal_of([] { attributes_of("no_such_thing"); }),
              AllOf(StartsWith("unknown_event"), HasSubstr("CountOptions::event_tables")));
  EXPECT_THAT(environment(), testing::Each(testing::Not(StartsWith("LIBPFM_"))));
}

}  // namespace
}  // namespace pmu::test
