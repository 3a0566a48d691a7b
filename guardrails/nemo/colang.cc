#include "guardrails/nemo/colang.h"

#include <algorithm>

#include "base/text.h"

namespace assay::guard {
namespace {

constexpr std::string_view kTripleQuote = R"(""")";

// Logical lines, with their indentation: comments and docstrings are gone, and a quoted text may span lines
// of the file.
std::vector<ColangLine> lines_of(std::string_view text, const std::string& file) {
  std::vector<ColangLine> lines = {{"", {file, 1}}};
  int number = 1;
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_quoted && text.substr(at).starts_with(kTripleQuote)) {
      const size_t end = text.find(kTripleQuote, at + 3);
      if (end == std::string_view::npos)
        throw bad_input({file, number}, "this docstring never ends", "Close it.");
      number += static_cast<int>(std::count(text.begin() + at, text.begin() + end, '\n'));
      at = end + 2;
    } else if (!is_quoted && text[at] == '#') {
      at = std::min(text.find_first_of("\r\n", at), text.size()) - 1;
    } else if (text[at] == '\n' || text[at] == '\r') {
      if (text.substr(at).starts_with("\r\n")) ++at;
      ++number;
      if (!is_quoted) lines.push_back({"", {file, number}});
      if (is_quoted) lines.back().text += '\n';
    } else {
      if (is_quoted && text[at] == '\\' && at + 1 < text.size()) {
        lines.back().text += text[at++];
      } else if (text[at] == '"') {
        is_quoted = !is_quoted;
      }
      lines.back().text += text[at];
    }
  }
  if (is_quoted) throw bad_input(lines.back().place, "this quote is never closed", "Close it.");
  std::erase_if(lines, [](const ColangLine& line) { return strip(line.text).empty(); });
  return lines;
}

std::string unquoted(const ColangLine& line) {
  const std::string_view text = strip(line.text);
  if (text.size() < 2 || text.front() != '"' || text.back() != '"')
    throw bad_input(line.place, excerpt(text) + " is not supported here",
                    "Put each saying in double quotes, on its own line.");
  std::string plain;
  for (size_t at = 1; at + 1 < text.size(); ++at) {
    const bool is_escaped = text[at] == '\\' && ++at > 0;
    plain += is_escaped && text[at] == 'n' ? '\n' : text[at];
  }
  std::vector<std::string> parts = split(plain, '\n');
  for (std::string& part : parts) part = std::string(strip(part));
  return join(parts, "\n");
}

ColangBlock& open_block(const ColangLine& line, Colang& colang, bool& has_sayings) {
  const std::vector<std::string> words = split(tidy_name(line.text), ' ');
  const std::string kind = words.size() > 1 && words[0] == "define" ? words[1] : "";
  has_sayings = kind == "user" || kind == "bot";
  if (!has_sayings && kind != "flow" && kind != "subflow") {
    throw bad_input(line.place, excerpt(strip(line.text)) + " is not supported",
                    "Only Colang 1.0's `define user`, `define bot` and `define flow` are.");
  }
  const std::string name = join({words.begin() + 2, words.end()}, " ");
  std::vector<ColangBlock>& blocks = kind == "user"  ? colang.users
                                     : kind == "bot" ? colang.bots
                                                     : colang.flows;
  const auto known = std::ranges::find(blocks, name, &ColangBlock::name);
  return has_sayings && known != blocks.end() ? *known : blocks.emplace_back(ColangBlock{name, line.place});
}

}  // namespace

std::string tidy_name(std::string_view name) {
  name = strip(name);
  if (name.ends_with(':')) name = strip(name.substr(0, name.size() - 1));
  std::string tidy;
  for (const char character : name) {
    const bool is_blank = character == ' ' || character == '\t';
    if (!is_blank || !tidy.ends_with(' ')) tidy += is_blank ? ' ' : character;
  }
  return tidy;
}

void parse_colang(std::string_view text, const std::string& file, Colang& into) {
  ColangBlock* block = nullptr;
  bool has_sayings = false;
  for (const ColangLine& line : lines_of(text, file)) {
    if (block == nullptr || !is_space(line.text.front()) || strip(line.text).starts_with("define ")) {
      block = &open_block(line, into, has_sayings);
    } else {
      block->lines.push_back({has_sayings ? unquoted(line) : tidy_name(line.text), line.place});
    }
  }
}

const ColangBlock* find_block(const std::vector<ColangBlock>& blocks, std::string_view name) {
  const auto found = std::ranges::find(blocks, name, &ColangBlock::name);
  return found == blocks.end() ? nullptr : &*found;
}

}  // namespace assay::guard
