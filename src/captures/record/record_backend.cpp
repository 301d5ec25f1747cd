#include "captures/record/record_backend.h"

#include "base/text.h"
#include "captures/file/decoding.h"

namespace pmu {

Result<std::vector<Sample>> decode_samples(std::string_view lines, std::uint64_t& last_seq) {
  std::vector<Sample> samples;
  for (const std::string_view line : split(lines, '\n')) {
    if (line.empty()) continue;
    Sample& sample = samples.emplace_back();
    if (!decode(line, sample)) return Error{.what = "the capture gave a line that is no sample"};
    if (sample.seq != ++last_seq) {
      return Error{.what = "samples were lost",
                   .cause = "they came faster than they were read",
                   .remedy = "choose fewer cgroups or a longer interval, or use `record`"};
    }
  }
  return samples;
}

}  // namespace pmu
