#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmu {

std::string_view trim(std::string_view text);

/// The pieces between separators, empty ones included. They point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The pieces between runs of white space. They point into `text`.
std::vector<std::string_view> words(std::string_view text);

std::string to_lower(std::string_view text);

bool equal_ignoring_case(std::string_view left, std::string_view right);

/// The candidate that is fewest edits from `word`, if that is at most two.
std::optional<std::string_view> nearest(std::string_view word,
                                        std::span<const std::string_view> candidates);

/// The length of the well-formed UTF-8 character at the start of `text`, or 0.
std::size_t utf8_character_length(std::string_view text);

/// Any bytes as valid UTF-8. A stray byte becomes U+FFFD and two hex digits. So does each byte of a
/// literal U+FFFD, which keeps different inputs different.
std::string to_valid_utf8(std::string_view bytes);

}  // namespace pmu
