#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace pmu {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n";

char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : left) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(right[i - 1]) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

/// A row of Unicode's table of well-formed byte sequences.
struct Utf8Form {
  unsigned char first_low, first_high, second_low, second_high;
  std::size_t length;
};

constexpr std::array kUtf8Forms{
    Utf8Form{0xC2, 0xDF, 0x80, 0xBF, 2}, Utf8Form{0xE0, 0xE0, 0xA0, 0xBF, 3},
    Utf8Form{0xE1, 0xEC, 0x80, 0xBF, 3}, Utf8Form{0xED, 0xED, 0x80, 0x9F, 3},
    Utf8Form{0xEE, 0xEF, 0x80, 0xBF, 3}, Utf8Form{0xF0, 0xF0, 0x90, 0xBF, 4},
    Utf8Form{0xF1, 0xF3, 0x80, 0xBF, 4}, Utf8Form{0xF4, 0xF4, 0x80, 0x8F, 4},
};

}  // namespace

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kWhiteSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kWhiteSpace) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (true) {
    const std::size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> pieces;
  for (text = trim(text); !text.empty(); text = trim(text.substr(pieces.back().size()))) {
    pieces.push_back(text.substr(0, text.find_first_of(kWhiteSpace)));
  }
  return pieces;
}

std::string to_lower(std::string_view text) {
  std::string lowered{text};
  std::ranges::transform(lowered, lowered.begin(), lower);
  return lowered;
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lower, lower);
}

std::optional<std::string_view> nearest(std::string_view word,
                                        std::span<const std::string_view> candidates) {
  std::optional<std::string_view> best;
  std::size_t to_beat = 3;
  for (const std::string_view candidate : candidates) {
    if (word.size() >= candidate.size() + to_beat) continue;
    if (const std::size_t distance = edit_distance(word, candidate); distance < to_beat) {
      best = candidate;
      to_beat = distance;
    }
  }
  return best;
}

std::size_t utf8_character_length(std::string_view text) {
  const auto within = [text](std::size_t at, unsigned char low, unsigned char high) {
    return at < text.size() && static_cast<unsigned char>(text[at]) >= low &&
           static_cast<unsigned char>(text[at]) <= high;
  };
  if (within(0, 0, 0x7F)) return 1;
  for (const Utf8Form& form : kUtf8Forms) {
    if (within(0, form.first_low, form.first_high) &&
        within(1, form.second_low, form.second_high) &&
        (form.length < 3 || within(2, 0x80, 0xBF)) && (form.length < 4 || within(3, 0x80, 0xBF))) {
      return form.length;
    }
  }
  return 0;
}

std::string to_valid_utf8(std::string_view bytes) {
  constexpr std::string_view kReplacement = "\xEF\xBF\xBD";
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    std::size_t length = utf8_character_length(bytes);
    if (length == 0 || bytes.starts_with(kReplacement)) {
      length = 1;
      text += fmt::format("{}{:02x}", kReplacement, static_cast<unsigned char>(bytes[0]));
    } else {
      text.append(bytes.substr(0, length));
    }
    bytes.remove_prefix(length);
  }
  return text;
}

}  // namespace pmu
