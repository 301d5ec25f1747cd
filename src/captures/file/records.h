#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "captures/file/sample.h"

namespace pmu {

// What a capture file holds beside samples. docs/capture-files.md describes the format.

inline constexpr int kCaptureFormatVersion = 1;
inline constexpr std::string_view kCaptureExtension = ".pmu";

/// A field that is not known is empty.
struct CaptureHost {
  std::string name;
  std::string kernel;
  std::string architecture;
  std::string cpu_vendor;
  std::string cpu_model;
  std::string cpuid;
  std::optional<std::uint64_t> cpus;
  std::optional<bool> virtualized;

  bool operator==(const CaptureHost&) const = default;
};

/// A formula in perf's grammar over the events of a cgroup's samples.
struct CaptureMetric {
  std::string name;
  std::string unit;
  std::string expr;

  bool operator==(const CaptureMetric&) const = default;
};

struct CaptureHeader {
  /// The capture's id, the same in all of its parts.
  std::string capture;
  /// Since the Unix epoch.
  std::int64_t start_ns = 0;
  CaptureHost host;
  /// The settings of the capture, as the text of a JSON object.
  std::string config = "{}";
  /// Set by the writer: the program's name and version.
  std::string producer;
  /// Set by the writer: from 1 in a split capture, and else 0.
  std::uint64_t part = 0;
  std::vector<CaptureMetric> metrics;

  bool operator==(const CaptureHeader&) const = default;
};

/// A count times `scale` is an amount of `name`, such as `bytes`, `joules` or `seconds`.
struct ValueUnit {
  std::string name;
  double scale = 1;

  bool operator==(const ValueUnit&) const = default;
};

/// What an id stands for. A later one for the same id replaces it.
struct Subject {
  SampleSource source = SampleSource::kCore;
  std::string id;
  /// As the metrics have them: `namespace`, `pod`, `container`, `name`, `unit`, `socket`...
  std::map<std::string, std::string> labels;
  /// By event, for those that are no plain counts.
  std::map<std::string, ValueUnit> units;

  bool operator==(const Subject&) const = default;
};

/// Why numbers are missing: an event that cannot be counted, lost samples, a pause.
struct Notice {
  std::int64_t time_ns = 0;
  std::string reason;
  std::string message;

  bool operator==(const Notice&) const = default;
};

/// A piece of a stored file. The pieces of one file come in order, with nothing between them.
struct AttachmentPiece {
  std::string name;
  std::uint64_t offset = 0;
  std::string bytes;
  bool last = false;
};

struct Ending {
  /// In this file.
  std::uint64_t samples = 0;
  /// Whether the capture goes on in another part.
  bool continued = false;
  /// Why the capture stopped, such as `duration` or `quota`.
  std::string reason;
};

}  // namespace pmu
