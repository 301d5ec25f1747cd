#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <sstream>

#include "base/text.h"
#include "document/parsers.h"
#include "document/tree_builder.h"

namespace pmu {
namespace {

/// yaml-cpp can be stopped only by an exception.
struct Refused : std::exception {};

int line_of(const YAML::Mark& mark) {
  return std::max(mark.line, 0) + 1;
}

/// Takes yaml-cpp's events rather than its tree, which accepts duplicate keys and cyclic aliases.
class YamlEvents final : public YAML::EventHandler {
 public:
  explicit YamlEvents(TreeBuilder& tree) : tree_(tree) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // On a stray comma yaml-cpp reports an empty document at the same place for ever.
    if (mark.pos == document_start_) {
      require(tree_.refuse(line_of(mark), "invalid YAML: unexpected character", "remove it"));
    }
    document_start_ = mark.pos;
    ended_ = has_content_;
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchors_.empty()) add({.line = line_of(mark)}, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    begin_content(mark);
    add({.kind = Node::Kind::kScalar, .text = value, .quoted = tag == "!", .line = line_of(mark)},
        anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) {
      require(tree_.refuse(line_of(mark), "an alias refers to the value that holds it",
                           "write the value out"));
    }
    require(tree_.add(found->second));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::kList, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::kMap, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  static void require(bool accepted) {
    if (!accepted) throw Refused{};
  }

  void begin_content(const YAML::Mark& mark) {
    if (ended_) {
      require(tree_.refuse(line_of(mark), "a second YAML document starts here",
                           "keep one document in the file"));
    }
    has_content_ = true;
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchored_[anchor] = node;
    require(tree_.add(std::move(node)));
  }

  void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    begin_content(mark);
    require(tree_.open(kind, line_of(mark)));
    anchors_.push_back(anchor);
  }

  void close() {
    if (anchors_.back() != YAML::NullAnchor) anchored_[anchors_.back()] = tree_.innermost();
    anchors_.pop_back();
    require(tree_.close());
  }

  TreeBuilder& tree_;
  std::vector<YAML::anchor_t> anchors_;  // of the open lists and maps
  std::map<YAML::anchor_t, Node> anchored_;
  int document_start_ = -1;
  bool has_content_ = false;
  bool ended_ = false;
};

/// The first line of block-style YAML that is indented with a tab, which yaml-cpp may misread.
std::optional<int> line_indented_with_tab(std::string_view text) {
  if (trim(text).starts_with('{')) return std::nullopt;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    const std::size_t content = line.find_first_not_of(" \t");
    if (content != std::string_view::npos && line[content] != '#' && line.find('\t') < content) {
      return number;
    }
  }
  return std::nullopt;
}

}  // namespace

Result<Node> parse_yaml(const std::string& text, std::string_view name) {
  TreeBuilder tree{name};
  if (const auto line = line_indented_with_tab(text)) {
    tree.refuse(*line, "this line is indented with a tab", "indent YAML with spaces");
    return std::move(tree).finish();
  }
  try {
    std::istringstream input{text};
    YAML::Parser parser{input};
    YamlEvents events{tree};
    while (parser.HandleNextDocument(events)) {
    }
  } catch (const YAML::Exception& error) {
    tree.refuse(line_of(error.mark), "invalid YAML: " + to_valid_utf8(error.msg),
                "check the indentation, quotes and brackets up to here");
  } catch (const Refused&) {  // NOLINT(bugprone-empty-catch): the builder holds the error
  }
  return std::move(tree).finish();
}

}  // namespace pmu
