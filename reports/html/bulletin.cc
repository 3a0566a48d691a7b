#include "reports/html/bulletin.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "reports/export/escape.h"
#include "reports/html/document.h"

namespace assay {
namespace {

constexpr size_t kMostLinesPrinted = 15;

std::string text_of(const Bulletin::Table& table) {
  std::vector<TableLine> lines = table.lines;
  lines.resize(std::min(lines.size(), 1 + kMostLinesPrinted));
  for (TableLine& line : lines) {
    // A CI runner obeys some marks, which `label` takes care of.
    for (std::string& cell : line)
      cell = cell.find("##") != std::string::npos || cell.starts_with(':') ? label(cell)
                                                                           : escape::printable(cell);
  }
  const int64_t rest = std::ssize(table.lines) - std::ssize(lines);
  return fmt::format("{}\n{}{}\n", table.title, align(lines, table.text_columns),
                     rest > 0 ? fmt::format("and {} more\n", with_commas(rest)) : "");
}

}  // namespace

std::string bulletin_page(const Bulletin& bulletin) {
  Value::List tiles;
  for (const auto& [label, value] : bulletin.tiles) tiles.emplace_back(Value::List{label, value});
  Value::List tables;
  for (const Bulletin::Table& table : bulletin.tables) {
    Value::List lines;
    for (const TableLine& line : table.lines) lines.push_back(Value::list_of(line));
    if (lines.size() < 2) continue;
    tables.emplace_back(Value::Map{{"title", table.title},
                                   {"explanation", table.explanation},
                                   {"text_columns", table.text_columns},
                                   {"lines", std::move(lines)}});
  }
  const Value::Map content = {{"tone", bulletin.tone},
                              {"headline", bulletin.headline},
                              {"lead", bulletin.lead},
                              {"tiles", std::move(tiles)},
                              {"cautions", Value::list_of(bulletin.cautions)},
                              {"tables", std::move(tables)}};
  return html_document(Value::Map{{"kind", "bulletin"}, {"bulletin", content}}, "");
}

std::string bulletin_text(const Bulletin& bulletin) {
  std::string text;
  for (const Bulletin::Table& table : bulletin.tables) {
    if (table.is_printed && table.lines.size() > 1) text += text_of(table);
  }
  return text + bulletin.headline + "\n";
}

}  // namespace assay
