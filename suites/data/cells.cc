#include "suites/data/cells.h"

#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "base/json.h"
#include "base/text.h"

namespace assay {
namespace {

std::string plain(std::string_view name) {
  std::string folded = to_lower(strip(name));
  std::ranges::replace_if(
      folded, [](char c) { return c == ' ' || c == '-'; }, '_');
  return folded;
}

// Moves past the string that opens the text, and adds it in double quotes.
void translate_string(std::string_view& python, std::string& json) {
  const char quote = python.front();
  json += '"';
  size_t at = 1;
  for (; at < python.size() && python[at] != quote; ++at) {
    if (python[at] == '\\' && ++at < python.size()) {
      json += python[at] == '\'' ? "'" : python[at] == 'x' ? "\\u00" : std::string{'\\', python[at]};
    } else {
      json += python[at] == '"' ? "\\\"" : python[at] == '\n' ? "\\n" : std::string{python[at]};
    }
  }
  json += '"';
  python.remove_prefix(std::min(at + 1, python.size()));
}

std::string as_json(std::string_view python) {
  constexpr auto kWords = std::to_array<std::pair<std::string_view, const char*>>(
      {{"True", "true"}, {"False", "false"}, {"None", "null"}});
  std::string json;
  while (!python.empty()) {
    const size_t spaces = python.size() - strip_left(python).size();
    python.remove_prefix(spaces);
    if (python.empty()) break;
    // NumPy prints no commas.
    const bool is_string = python.front() == '\'' || python.front() == '"';
    const bool is_number = python.front() == '-' || is_digit(python.front());
    if (!json.empty() && (is_string ? json.back() == '"' : is_number && spaces > 0 && is_digit(json.back())))
      json += ',';
    if (spaces > 0) json += ' ';
    const auto* word =
        std::ranges::find_if(kWords, [&](const auto& own) { return python.starts_with(own.first); });
    if (is_string) {
      translate_string(python, json);
    } else {
      json += word != kWords.end() ? word->second : python.substr(0, 1);
      python.remove_prefix(word != kWords.end() ? word->first.size() : 1);
    }
  }
  return json;
}

}  // namespace

std::string spelling(const Value& cell) { return cell.is_text() ? cell.text() : to_json(cell); }

Cells::Cells(Value row, Place place) : row_(std::move(row)), place_(std::move(place)) {
  for (const auto& [name, cell] : row_.map()) plain_names_.push_back(plain(name));
}

const Value* Cells::column(std::string_view name) const {
  const auto found = std::ranges::find(plain_names_, plain(name));
  return found == plain_names_.end() ? nullptr : &row_.map()[found - plain_names_.begin()].second;
}

const Value* Cells::column(Names names) const {
  for (const std::string_view name : names) {
    if (const Value* cell = column(name)) return cell;
  }
  return nullptr;
}

const Value* Cells::find(std::string_view name) const {
  const Value* cell = column(name);
  return cell == nullptr || cell->is_null() || (cell->is_text() && strip(cell->text()).empty()) ? nullptr
                                                                                                : cell;
}

const Value* Cells::find(Names names) const {
  for (const std::string_view name : names) {
    if (const Value* cell = find(name)) return cell;
  }
  return nullptr;
}

std::string Cells::names() const {
  std::vector<std::string> all;
  for (const auto& [name, cell] : row_.map()) all.push_back(name);
  return join(all, ", ");
}

Value unpacked(const Value& cell) {
  const std::string_view text = cell.is_text() ? strip(cell.text()) : "";
  if (!(text.starts_with('[') && text.ends_with(']')) && !(text.starts_with('{') && text.ends_with('}')))
    return cell;
  try {
    return parse_json(as_json(text), {});
  } catch (const Error&) {
    return cell;
  }
}

}  // namespace assay
