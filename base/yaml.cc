#include "base/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "base/ascii.h"
#include "base/json.h"
#include "base/log.h"
#include "base/text.h"

namespace assay {
namespace {

using Path = std::vector<std::string>;

// Aliases can make a short file expand without end. Real files have a few hundred nodes.
constexpr size_t kMostNodes = 200'000;
constexpr size_t kMostDepth = 64;
constexpr size_t kMostSourceBytes = size_t{8} << 20;
constexpr size_t kMostExpandedBytes = size_t{64} << 20;

Value typed_scalar(const std::string& text) {
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  // Only a number that prints back as written: an id or a revision such as 007 must stay as it is.
  if (const auto whole = parse_integer(text)) return std::to_string(*whole) == text ? Value(*whole) : text;
  if (const auto real = parse_real(text)) return *real;
  return text;
}

// YAML allows lines to end in a bare CR, but yaml-cpp does not.
std::string with_line_feeds(std::string text) {
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

// yaml-cpp 0.7 takes the mark in `{text: Why?, expect: allow}` for syntax. So a noncharacter stands in for
// each that cannot be.
constexpr std::string_view kHiddenMark = "\uFDD0";

std::string with_marks_hidden(std::string_view text) {
  const auto is_one_of = [&](size_t at, std::string_view set) {
    return at >= text.size() || is_among(text[at], set);
  };
  std::string hidden;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_text =
        text[at] == '?' && !(is_one_of(at - 1, " \t\r\n[{,") && is_one_of(at + 1, " \t\r\n"));
    hidden += is_text ? kHiddenMark : text.substr(at, 1);
  }
  return hidden;
}

std::string text_of(const YAML::Node& scalar) {
  std::string text;
  std::string_view rest = scalar.Scalar();
  for (size_t at = 0; (at = rest.find(kHiddenMark)) != std::string_view::npos;) {
    text.append(rest.substr(0, at)) += '?';
    rest.remove_prefix(at + kHiddenMark.size());
  }
  return text.append(rest);
}

bool is_enclosed(std::string_view text, std::string_view open, std::string_view close) {
  return text.starts_with(open) && text.find(close) == text.size() - close.size();
}

class Converter {
 public:
  explicit Converter(const std::string& file) : file_(file) {}

  Value convert(const YAML::Node& node, const YAML::Mark& mark) {
    lines_[path_] = mark.line + 1;
    size_t bytes = node.IsScalar() ? node.Scalar().size() : 0;
    for (const std::string& step : path_) bytes += step.size();
    spend(bytes, path_.size(), mark);
    if (node.IsSequence()) return convert_list(node);
    if (node.IsMap()) {
      Value::Map map;
      add_members(node, 0, map);
      return map;
    }
    if (!node.IsScalar()) return {};
    std::string text = text_of(node);
    if (node.Tag() != "?") return text;
    if (is_enclosed(text, "“", "”") || is_enclosed(text, "‘", "’"))
      log_warning(to_string({file_, mark.line + 1}) + ": the curly quotes of " + excerpt(text) +
                  " are part of the text; YAML's own are straight");
    return typed_scalar(text);
  }

  std::map<Path, int> take_lines() { return std::move(lines_); }

 private:
  void spend(size_t bytes, size_t depth, const YAML::Mark& mark) {
    bytes_ += bytes;
    const std::string excess = ++nodes_ > kMostNodes ? with_commas(kMostNodes) + " values"
                               : depth > kMostDepth  ? std::to_string(kMostDepth) + " levels"
                               : bytes_ > kMostExpandedBytes
                                   ? std::to_string(kMostExpandedBytes >> 20) + " MiB"
                                   : "";
    if (excess.empty()) return;
    throw bad_input({file_, mark.line + 1}, "the YAML expands too far, beyond the limit of " + excess,
                    "Use fewer or shallower aliases, and keep data in a file of its own.");
  }

  Value convert_list(const YAML::Node& node) {
    Value::List list;
    for (const YAML::Node& item : node) {
      path_.push_back(std::to_string(list.size()));
      list.push_back(convert(item, item.Mark()));
      path_.pop_back();
    }
    return list;
  }

  // `<<: *other` adds the keys that the map lacks. `merges` counts those that led to this node.
  void add_members(const YAML::Node& node, size_t merges, Value::Map& map) {
    std::vector<YAML::Node> merged;
    for (const auto& member : node) {
      const YAML::Mark mark = member.first.Mark();
      if (!member.first.IsScalar()) {
        throw bad_input({file_, mark.line + 1}, "a key is not text",
                        "Put quotes around a value that starts with '{{'.");
      }
      const std::string key = text_of(member.first);
      if (merges > 0) spend(key.size(), merges, mark);
      if (key == "<<" && member.first.Tag() == "?" && (member.second.IsMap() || member.second.IsSequence())) {
        merged.push_back(member.second);
        continue;
      }
      path_.push_back(key);
      if (!lines_.contains(path_)) {
        map.emplace_back(key, convert(member.second, mark));
      } else if (merges == 0) {
        throw bad_input({file_, mark.line + 1}, "the key '" + key + "' is given twice",
                        "Keep one of them; or if it starts a list's next entry, put '- ' before it.");
      }
      path_.pop_back();
    }
    for (const YAML::Node& source : merged) merge(source, merges + 1, map);
  }

  void merge(const YAML::Node& source, size_t merges, Value::Map& map) {
    spend(0, merges, source.Mark());
    if (source.IsMap()) return add_members(source, merges, map);
    if (!source.IsSequence())
      throw bad_input({file_, source.Mark().line + 1}, "only a map can be merged", "Write `<<: *name`.");
    for (const YAML::Node& each : source) merge(each, merges + 1, map);
  }

  const std::string& file_;
  Path path_;
  std::map<Path, int> lines_;
  size_t nodes_ = 0;
  size_t bytes_ = 0;
};

void emit(const Value& value, YAML::Emitter& out) {
  if (value.is_map()) {
    out << YAML::BeginMap;
    for (const auto& [key, member] : value.map()) emit(member, out << YAML::Key << key << YAML::Value);
    out << YAML::EndMap;
  } else if (value.is_list()) {
    out << YAML::BeginSeq;
    for (const Value& item : value.list()) emit(item, out);
    out << YAML::EndSeq;
  } else if (value.is_text()) {
    if (!typed_scalar(value.text()).is_text()) out << YAML::DoubleQuoted;
    out << value.text();
  } else if (value.is_null()) {
    out << YAML::Null;
  } else {
    out << to_json(value);
  }
}

// At a comma outside any brackets, yaml-cpp reads empty documents for ever.
class StallDetector final : public YAML::EventHandler {
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  using Anchor = YAML::anchor_t;
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(Mark mark) override {
    if (mark.pos == std::exchange(last_start_, mark.pos))
      throw YAML::ParserException(mark, "a comma or another mark is out of place");
  }
  void OnDocumentEnd() override {}
  void OnNull(Mark /*mark*/, Anchor /*anchor*/) override {}
  void OnAlias(Mark /*mark*/, Anchor /*anchor*/) override {}
  void OnScalar(Mark /*mark*/, Text /*tag*/, Anchor /*anchor*/, Text /*value*/) override {}
  void OnSequenceStart(Mark /*mark*/, Text /*tag*/, Anchor /*anchor*/, Style /*style*/) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark /*mark*/, Text /*tag*/, Anchor /*anchor*/, Style /*style*/) override {}
  void OnMapEnd() override {}

  int last_start_ = -1;
};

std::vector<YAML::Node> load_documents(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  StallDetector detector;
  while (parser.HandleNextDocument(detector)) {
  }
  return YAML::LoadAll(text);
}

// The first two come of copying from a page or a chat, and yaml-cpp's message would never lead to them.
const char* remedy_for(std::string_view invalid) {
  const auto has = [&](std::string_view part) { return invalid.find(part) != std::string_view::npos; };
  if (strip_left(invalid).starts_with("```"))
    return "Remove the ``` lines, and whatever stands outside them.";
  if (has(":\u00A0") || has("\n\u00A0")) return "It has no-break spaces: type plain ones in their place.";
  if (has("\n\t")) return "YAML forbids tabs: indent with spaces.";
  return "Indent with spaces, and put quotes around a value that has ': ' or starts with '{{'.";
}

}  // namespace

std::string to_yaml(const Value& value) {
  YAML::Emitter out;
  emit(value, out);
  return std::string(out.c_str()) + "\n";
}

Field yaml_document(const std::string& text, const std::string& file) {
  if (text.size() > kMostSourceBytes) {
    throw bad_input({file},
                    "it has more than YAML's limit of " + std::to_string(kMostSourceBytes >> 20) + " MiB",
                    "Keep data in a file of its own, as CSV or JSON Lines.");
  }
  std::vector<YAML::Node> documents;
  try {
    documents = load_documents(with_marks_hidden(with_line_feeds(std::string(without_fence(text)))));
  } catch (const YAML::Exception& error) {
    throw bad_input({file, error.mark.line + 1}, "not valid YAML: " + error.msg, remedy_for(text));
  }
  // Not erase_if: to assign one node to another changes what it refers to.
  std::vector<YAML::Node> filled;
  std::copy_if(documents.begin(), documents.end(), std::back_inserter(filled),
               [](const YAML::Node& document) { return !document.IsNull(); });
  if (filled.size() > 1)
    throw bad_input({file, filled[1].Mark().line + 1}, "a second YAML document starts here",
                    "Remove the --- or ... before it, and merge the two.");
  const YAML::Node root = filled.empty() ? YAML::Node() : filled.front();
  Converter converter(file);
  Value value = converter.convert(root, root.Mark());
  return {std::move(value), file,
          [lines = converter.take_lines()](const Path& path) { return lines.at(path); }};
}

}  // namespace assay
