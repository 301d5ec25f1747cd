#pragma once

#include <deque>
#include <string>
#include <vector>

#include "support/exporter.h"

namespace pmu::bench {

// Each prints a table in Markdown.

void measure_scrapes(const test::TestCgroup& top);
void measure_infiniband(const test::TestCgroup& top);
void measure_names(const test::TestCgroup& top);
void measure_sharing(const test::TestCgroup& top);
void measure_switches(const test::TestCgroup& top);
void measure_server(const test::TestCgroup& top);
void measure_captures(const test::TestCgroup& top);
void measure_governor(const test::TestCgroup& top);
void measure_rings(const test::TestCgroup& top);
void measure_limits(const test::TestCgroup& top);

/// Gives each cgroup something to count, on two CPUs.
void run_in_each(const std::deque<test::TestCgroup>& cgroups, bool crowded = false);

/// The six software events that every benchmark counts.
std::vector<std::string> events();

/// An exporter for those events and for the cgroups whose ids match `include`.
test::Exporter::Options exporter_options(const std::string& engine, const std::string& include,
                                         const std::string& budget = "1%");

test::Exporter::Options without_waits(test::Exporter::Options options);

/// A capture of the same, as the body of a request.
std::string capture_request(const std::string& include, const std::string& interval,
                            const std::string& mode);

/// The earlier build that PMU_BENCH_BASELINE names, or else empty.
std::string baseline_program();

}  // namespace pmu::bench
