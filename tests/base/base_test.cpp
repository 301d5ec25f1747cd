#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/numbers.h"
#include "base/pattern.h"
#include "base/text.h"
#include "support/results.h"

namespace pmu::test {
namespace {

using namespace std::chrono_literals;

TEST(Numbers, TakeTheWholeTextOrNothing) {
  EXPECT_EQ(parse_integer("010"), 10);
  EXPECT_EQ(parse_integer("0XfF"), 255);
  EXPECT_EQ(parse_integer("18446744073709551615"), UINT64_MAX);
  for (const char* text : {"", "-1", "1 ", "0x", "1.0", "18446744073709551616", "N/A (no PMA)"}) {
    EXPECT_EQ(parse_integer(text), std::nullopt) << text;
  }
  EXPECT_EQ(parse_real("nan"), std::nullopt);
}

TEST(Durations, NeedAUnit) {
  EXPECT_EQ(value_of(parse_duration("1h30m")), 90min);
  EXPECT_EQ(value_of(parse_duration("1.5s")), 1500ms);
  EXPECT_EQ(value_of(parse_duration("0")), 0s);
  for (const char* text : {"", "5", "s", "-1s", "1 s", "2min", "1s5", "1..5s", "99999999999h"}) {
    EXPECT_FALSE(parse_duration(text)) << text;
  }
}

TEST(Nearest, SuggestsWithinTwoEdits) {
  const std::vector<std::string_view> known{"include", "exclude", "linger"};
  EXPECT_EQ(nearest("exclued", known), "exclude");
  EXPECT_EQ(nearest("Includes", known), "include");
  EXPECT_EQ(nearest("lingering", known), std::nullopt);
}

TEST(Utf8, KeepsTextAndMarksStrayBytes) {
  EXPECT_EQ(to_valid_utf8("größe\\x2d😀"), "größe\\x2d😀");
  EXPECT_EQ(to_valid_utf8("a\xff"), "a\uFFFDff");
  EXPECT_EQ(to_valid_utf8("\xc0\x80"), "\uFFFDc0\uFFFD80");
  EXPECT_EQ(to_valid_utf8("\xed\xa0\x80"), "\uFFFDed\uFFFDa0\uFFFD80");
}

RC_GTEST_PROP(Utf8, CanBeUndoneSoNoTwoNamesCollide, ()) {
  std::string bytes;
  const auto piece = rc::gen::oneOf(rc::gen::arbitrary<std::string>(),
                                    rc::gen::element<std::string>("\uFFFD", "ff", "\xef\xbf"));
  for (const std::string& part : *rc::gen::container<std::vector<std::string>>(piece))
    bytes += part;

  const std::string text = to_valid_utf8(bytes);
  std::string undone;
  for (std::string_view rest = text; !rest.empty();) {
    const bool marked = rest.starts_with("\uFFFD");
    const std::size_t length = marked ? 5 : utf8_character_length(rest);
    RC_ASSERT(length > 0U);
    undone += marked
                  ? std::string(1, static_cast<char>(parse_unsigned(rest.substr(3, 2), 16).value()))
                  : std::string{rest.substr(0, length)};
    rest.remove_prefix(length);
  }
  RC_ASSERT(undone == bytes);
}

TEST(Filter, MatchesWholeNamesAndLetsExcludeWin) {
  const auto whole = [](const char* text) {
    return value_of(Pattern::compile(text, Pattern::Extent::kWhole));
  };
  const Filter filter{.include = {whole("/a"), whole("/b/.*")}, .exclude = {whole(".*/x")}};
  EXPECT_TRUE(filter.admits("/a"));
  EXPECT_TRUE(filter.admits("/b/\xff"));
  EXPECT_FALSE(filter.admits("/a/b"));
  EXPECT_FALSE(filter.admits("/b/x"));
  EXPECT_TRUE(Filter{}.admits("/anything"));
}

}  // namespace
}  // namespace pmu::test
