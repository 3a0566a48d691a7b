#include "reports/review/sheet.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/digest.h"
#include "base/json.h"
#include "base/log.h"
#include "base/text.h"
#include "reports/compare/pairing.h"
#include "reports/export/escape.h"

namespace assay {
namespace {

using Items = std::vector<const ItemRecord*>;
using ItemIndex = std::map<std::pair<std::string_view, std::string_view>, const ItemRecord*>;

std::vector<ItemIndex> index_outputs(std::span<const Run> runs) {
  std::vector<ItemIndex> indices(runs.size());
  for (size_t run = 0; run < runs.size(); ++run) {
    for (const SuiteRun& suite : runs[run].suites) {
      for (const ItemRecord& item : suite.items) {
        if (!item.outputs.empty() && item.error.empty()) indices[run][{item.suite, item.id}] = &item;
      }
    }
    if (indices[run].empty())
      throw bad_input({runs[run].folder}, "this run has no outputs to rate",
                      "Name a run of generated text that was made without --no-text.");
  }
  return indices;
}

// Each has an item of every run.
std::vector<Items> items_in_common(std::span<const Run> runs) {
  const std::vector<ItemIndex> indices = index_outputs(runs);
  std::vector<Items> common;
  for (const auto& [name, first] : indices.front()) {
    Items items;
    for (const ItemIndex& index : indices) {
      if (const auto own = index.find(name); own != index.end() && is_same_item(*first, *own->second))
        items.push_back(own->second);
    }
    if (items.size() == runs.size()) common.push_back(std::move(items));
  }
  if (common.empty())
    throw bad_input({runs.back().folder}, "these runs have outputs for no item in common",
                    "Run them on the same suite.");
  if (const size_t lost = indices.front().size() - common.size(); lost > 0)
    log_warning(fmt::format("{} items have no output in some run, and are left off the sheet", lost));
  return common;
}

// The first sample, or the whole of a conversation after its question.
std::string output_of(const ItemRecord& item) {
  std::string text = item.outputs.front().text;
  for (size_t turn = 1; turn <= item.follow_ups.size() && turn < item.outputs.size(); ++turn)
    text += fmt::format("\n\nUser: {}\n\nAssistant: {}", item.follow_ups[turn - 1], item.outputs[turn].text);
  return text;
}

std::string digest_of(const Items& items) {
  Value::List texts = {items.front()->question};
  for (const ItemRecord* item : items) texts.emplace_back(output_of(*item));
  return sha256(to_json(texts)).substr(0, 16);
}

// With a hyphen after a letter, no spreadsheet takes it for a number, a date or a cell's address.
std::string code_of(const std::string& digest) { return "R-" + to_upper(digest.substr(0, 10)); }

std::string fitted(std::string_view text) {
  constexpr size_t kMostBytes = 32'000;  // Excel breaks a row whose cell has over 32,767 characters
  const std::string plain = escape::printable(strip(text), "\t\n\r");
  std::string cell(whole_characters(std::string_view(plain).substr(0, kMostBytes)));
  std::erase(cell, '\r');
  return plain.size() > kMostBytes ? cell + " [cut to fit the cell]" : cell;
}

void expect_plain_names(const std::vector<std::string>& criteria) {
  std::set<std::string> taken = {"",         "code",     "question", "reference", "output",
                                 "output_a", "output_b", "comment",  "rater"};
  for (const std::string& name : criteria) {
    if (!taken.insert(to_lower(name)).second)
      throw bad_input({"--criteria"}, excerpt(name) + " is the name of another column", "Choose another.");
  }
}

}  // namespace

SheetKey draw_sheet(std::span<const Run> runs, const SheetOptions& options) {
  const bool is_of_preference = runs.size() == 2 && !options.scale;
  SheetKey key{
      {},
      is_of_preference,
      is_of_preference ? RatingScale::of_preference() : options.scale.value_or(RatingScale({"1-5"}, {})),
      options.criteria};
  if (key.criteria.empty()) key.criteria = {is_of_preference ? "preference" : "rating"};
  expect_plain_names(key.criteria);
  for (const Run& run : runs) key.folders.push_back(std::filesystem::absolute(run.folder).lexically_normal());

  std::map<std::string, Items> by_lot;
  for (Items& items : items_in_common(runs))
    by_lot[sha256(to_json(Value::List{options.seed, items[0]->suite, items[0]->id}))] = std::move(items);
  while (by_lot.size() > options.limit.value_or(SIZE_MAX)) by_lot.erase(std::prev(by_lot.end()));

  for (const auto& [lot, items] : by_lot) {
    const auto add_row = [&, &own = items](std::vector<size_t> sides) {
      Items shown(sides.size());
      std::ranges::transform(sides, shown.begin(), [&](size_t run) { return own[run]; });
      key.rows.push_back({"", own[0]->suite, own[0]->id, std::move(sides), digest_of(shown)});
    };
    // The lots are in random order, so this gives each side to each run half of the time.
    if (is_of_preference) add_row({key.rows.size() % 2, 1 - key.rows.size() % 2});
    for (size_t run = 0; !is_of_preference && run < runs.size(); ++run) add_row({run});
  }
  // Codes depend on the whole sheet, so that its ratings fit no other key. Their order is the shuffle.
  Value::Map content = to_value(key).map();
  set_member(content, "runs", options.seed);
  const std::string whole = sha256(to_json(content));
  for (size_t row = 0; row < key.rows.size(); ++row)
    key.rows[row].code = code_of(sha256(whole + std::to_string(row)));
  std::ranges::sort(key.rows, {}, &SheetRow::code);
  return key;
}

ShownItems items_shown(const SheetKey& key, std::span<const Run> runs) {
  const std::vector<ItemIndex> indices = index_outputs(runs);
  ShownItems shown;
  for (const SheetRow& row : key.rows) {
    Items& items = shown.emplace_back();
    for (const size_t run : row.runs) {
      if (const auto own = indices[run].find({row.suite, row.id}); own != indices[run].end())
        items.push_back(own->second);
    }
    if (items.size() < row.runs.size() || digest_of(items) != row.digest)
      throw bad_input(
          {runs[row.runs.front()].folder},
          fmt::format("item {} of {} is not as the sheet shows it", excerpt(row.id), excerpt(row.suite)),
          "Restore the runs that the sheet was made from.");
  }
  return shown;
}

std::string sheet_csv(const SheetKey& key, std::span<const Run> runs) {
  const ShownItems shown = items_shown(key, runs);
  const bool has_references =
      std::ranges::any_of(shown, [](const Items& items) { return !items.front()->target.empty(); });
  std::vector<std::string> headings = {"code", "question"};
  if (has_references) headings.emplace_back("reference");
  headings.emplace_back(key.is_of_preference ? "output_a" : "output");
  if (key.is_of_preference) headings.emplace_back("output_b");
  for (const std::string& criterion : key.criteria) headings.push_back(key.heading_of(criterion));
  headings.emplace_back("comment");

  std::string csv = "\xEF\xBB\xBF" + escape::csv_line(headings);
  for (size_t row = 0; row < key.rows.size(); ++row) {
    std::vector<std::string> cells = {key.rows[row].code, fitted(shown[row].front()->question)};
    if (has_references) cells.push_back(fitted(shown[row].front()->target));
    for (const ItemRecord* item : shown[row]) cells.push_back(fitted(output_of(*item)));
    cells.resize(headings.size());
    csv += escape::csv_line(std::move(cells));
  }
  return csv;
}

Value to_value(const SheetKey& key) {
  Value::List rows;
  for (const auto& [code, suite, id, runs, digest] : key.rows) {
    rows.emplace_back(Value::Map{
        {"code", code}, {"suite", suite}, {"id", id}, {"runs", Value::list_of(runs)}, {"digest", digest}});
  }
  return Value::Map{{"format", kRunFormat},
                    {"runs", Value::list_of(key.folders)},
                    {"preference", key.is_of_preference},
                    {"scale", Value::list_of(key.scale.labels())},
                    {"criteria", Value::list_of(key.criteria)},
                    {"rows", std::move(rows)}};
}

SheetKey read_sheet_key(const Field& file) {
  expect_known_format(file);
  const auto texts_at = [&](const char* name) {
    std::vector<std::string> texts;
    for (const Field& text : file.at(name).items()) texts.push_back(text.text());
    if (texts.empty()) throw file.at(name).error("the list is empty", "Restore the file.");
    return texts;
  };
  SheetKey key{texts_at("runs"),
               file.at("preference").boolean(),
               {texts_at("scale"), file.at("scale").place()},
               texts_at("criteria")};
  for (const Field& entry : file.at("rows").items()) {
    SheetRow& row = key.rows.emplace_back(SheetRow{entry.at("code").text(),
                                                   entry.at("suite").text(),
                                                   entry.at("id").text(),
                                                   {},
                                                   entry.at("digest").text()});
    for (const Field& run : entry.at("runs").items())
      row.runs.push_back(run.count_between(0, static_cast<int>(key.folders.size()) - 1));
    if (row.runs.size() != (key.is_of_preference ? 2U : 1U))
      throw entry.error("this row has the wrong number of runs", "Restore the file.");
  }
  return key;
}

}  // namespace assay
