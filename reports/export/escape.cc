#include "reports/export/escape.h"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "base/ascii.h"
#include "base/text.h"

namespace assay::escape {
namespace {

constexpr size_t kMostMarkdownCodePoints = 400;

// Besides the controls: what ends a line for some readers, what XML and YAML forbid, and what reorders the
// text after it.
bool is_unprintable(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069) || c == 0xFFFE || c == 0xFFFF;
}

std::string replaced(std::string_view text, std::initializer_list<std::pair<char, std::string_view>> table) {
  std::string result;
  for (const char c : text) {
    const auto* entry = std::ranges::find(table, c, &std::pair<char, std::string_view>::first);
    result += entry == table.end() ? std::string_view(&c, 1) : entry->second;
  }
  return result;
}

std::string clipped(std::string_view text, size_t code_points) {
  size_t end = 0;
  for (size_t i = 0; i < code_points && end < text.size(); ++i) next_code_point(text, end);
  return std::string(text.substr(0, end)) + (end < text.size() ? "…" : "");
}

// Whether `c` could be markup between these neighbours. Bare addresses become links.
bool is_markup(std::string_view before, char c, char after) {
  if (before.empty() && is_among(c, "#+-=")) return true;
  if (c == '_') return before.empty() || !is_alnum(before.back()) || !is_alnum(after);
  return is_among(c, "\\`*[]<>&|~$") || (c == ':' && after == '/') || (c == '.' && before.ends_with("www"));
}

}  // namespace

std::string printable(std::string_view text, std::string_view kept) {
  std::string shown;
  for (size_t offset = 0; offset < text.size();) {
    const char32_t c = next_code_point(text, offset);
    const auto number = static_cast<uint32_t>(c);
    if (!is_unprintable(c) || (c < 0x20 && is_among(static_cast<char>(c), kept))) {
      append_code_point(shown, c);
    } else if (c == '\n') {
      shown += "\\n";
    } else {
      shown += c <= 0xFF ? fmt::format("\\x{:02x}", number) : fmt::format("\\u{:04x}", number);
    }
  }
  return shown;
}

std::string xml(std::string_view text) {
  return replaced(printable(text), {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

std::string markdown(std::string_view text) {
  const std::string plain = printable(clipped(strip(text), kMostMarkdownCodePoints));
  std::string escaped;
  for (size_t i = 0; i < plain.size(); ++i) {
    if (is_markup(std::string_view(plain).substr(0, i), plain[i], plain[i + 1])) escaped += '\\';
    escaped += plain[i];
    // A forge finds @names in the rendered text, and notifies them. Only a word joiner stops that.
    if (plain[i] == '@' && (i == 0 || !is_alnum(plain[i - 1]))) escaped += "&#8288;";
  }
  return escaped;
}

std::string csv(std::string_view text) {
  std::string cell = printable(text, "\t\n");
  const std::string_view content = strip(cell);
  if (!content.empty() && is_among(content.front(), "=+-@") && !parse_real(content)) cell.insert(0, "'");
  // Some spreadsheets split at semicolons and tabs too.
  if (cell.find_first_of(",;\"\t\n") == std::string::npos) return cell;
  return '"' + replaced(cell, {{'"', "\"\""}}) + '"';
}

std::string csv_line(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = csv(cell);
  return join(cells, ",") + "\r\n";
}

std::string quoted(std::string_view text) {
  return '"' + replaced(printable(text, "\n"), {{'\\', "\\\\"}, {'"', "\\\""}, {'\n', "\\n"}}) + '"';
}

std::string command_message(std::string_view text) {
  return replaced(printable(text, "\n"), {{'%', "%25"}, {'\n', "%0A"}});
}

std::string command_property(std::string_view text) {
  return replaced(command_message(text), {{':', "%3A"}, {',', "%2C"}});
}

}  // namespace assay::escape
