#include "reports/html/item_table.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <unordered_map>

#include "base/json.h"
#include "reports/compare/pairing.h"

namespace assay {
namespace {

using List = Value::List;

// The items of one id: for each run, its own or null.
using Row = std::vector<const ItemRecord*>;

// An initializer list would copy every text once more.
template <class... Values>
List tuple_of(Values&&... values) {
  List list;
  list.reserve(sizeof...(values));
  (list.emplace_back(std::forward<Values>(values)), ...);
  return list;
}

void add_once(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::find(names, name) == names.end()) names.push_back(name);
}

Value prompt_of(const ItemRecord& item) {
  List sets;
  for (const auto& [name, texts, answers] : item.choices)
    sets.emplace_back(tuple_of(name, Value::list_of(texts), Value::list_of(answers)));
  List prompt = tuple_of(item.question, item.target, std::move(sets));
  if (!item.references.empty() || !item.follow_ups.empty())
    prompt.insert(prompt.end(), {Value::list_of(item.references), Value::list_of(item.follow_ups)});
  return prompt;
}

// The likeliest is found before rounding, and ties go to the first, as in scoring.
Value pick_of(std::span<const double> loglikelihoods) {
  const auto best = std::ranges::max_element(loglikelihoods);
  double total = 0;
  for (const double each : loglikelihoods) total += std::exp(each - *best);
  if (!std::isfinite(total) || loglikelihoods.empty()) return {};
  List pick = tuple_of(best - loglikelihoods.begin());
  for (const double each : loglikelihoods)
    pick.emplace_back(std::lround(1e4 * std::exp(each - *best) / total));
  return pick;
}

Value picks_of(const ItemRecord& item) {
  List picks;
  std::span<const double> rest = item.loglikelihoods;
  for (const ItemRecord::Choices& set : item.choices) {
    if (set.texts.size() > rest.size()) break;
    picks.push_back(pick_of(rest.first(set.texts.size())));
    rest = rest.subspan(set.texts.size());
  }
  return picks;
}

Value::Map rest_of(const ItemRecord& item) {
  Value::Map rest;
  List outputs;
  for (const auto& [text, thinking, cut_off] : item.outputs)
    outputs.emplace_back(Value::Map{{"text", text}, {"thinking", thinking}, {"cut_off", cut_off}});
  if (!outputs.empty()) rest.emplace_back("outputs", std::move(outputs));
  if (!item.details.empty()) rest.emplace_back("details", item.details);
  if (!item.problems.empty()) rest.emplace_back("problems", Value::list_of(item.problems));
  if (!item.error.empty()) rest.emplace_back("error", item.error);
  if (item.truncated) rest.emplace_back("truncated", true);
  if (item.choices.empty() && !item.loglikelihoods.empty())
    rest.emplace_back("loglikelihoods", Value::list_of(item.loglikelihoods));
  return rest;
}

Value result_of(const ItemRecord& item, const ItemRecord& shown, const std::vector<std::string>& metrics) {
  List scores(metrics.size());
  for (const auto& [name, score] : item.scores) {
    const auto metric = std::ranges::find(metrics, name);
    if (metric != metrics.end()) scores[metric - metrics.begin()] = score;
  }
  List result = tuple_of(std::move(scores), picks_of(item));
  Value::Map rest = rest_of(item);
  if (&item != &shown && !is_same_item(item, shown)) rest.emplace_back("prompt", prompt_of(item));
  if (!rest.empty()) result.emplace_back(std::move(rest));
  return result;
}

// The first run's item, or a fuller record of it: an import has no digest or slices, and --no-text no text.
const ItemRecord& shown_of(const Row& row) {
  const ItemRecord* first = *std::ranges::find_if(row, std::identity());
  return **std::ranges::max_element(row, {}, [&](const ItemRecord* item) {
    if (!item || !is_same_item(*item, *first)) return -1;
    return (item->digest.empty() ? 0 : 2) + (item->question.empty() ? 0 : 1);
  });
}

void append_suite(std::string& table, const std::string& name, const std::vector<const Run*>& runs) {
  std::vector<std::string> metrics;
  std::vector<Row> rows;
  std::unordered_map<std::string_view, size_t> places;
  for (size_t run = 0; run < runs.size(); ++run) {
    const SuiteRun* suite = runs[run]->find_suite(name);
    if (!suite) continue;
    for (const Metric& metric : suite->metrics) add_once(metrics, metric.name);
    for (const ItemRecord& item : suite->items) {
      const auto [place, is_new] = places.try_emplace(item.id, rows.size());
      if (is_new) rows.emplace_back(runs.size());
      rows[place->second][run] = &item;
    }
  }

  List slicings;
  std::map<decltype(ItemRecord::slices), size_t> slicing_places;
  std::vector<size_t> slicing_of_row;
  for (const Row& row : rows) {
    const auto& slices = shown_of(row).slices;
    const auto [place, is_new] = slicing_places.try_emplace(slices, slicings.size());
    if (is_new) slicings.emplace_back(Value::Map(slices.begin(), slices.end()));
    slicing_of_row.push_back(place->second);
  }

  const auto append_line = [&](const Value& line) { table.append(to_json(line)).push_back('\n'); };
  append_line(Value::Map{{"name", name}, {"metrics", Value::list_of(metrics)}, {"slicings", slicings}});
  for (size_t i = 0; i < rows.size(); ++i) {
    const ItemRecord& shown = shown_of(rows[i]);
    List line = tuple_of(shown.id, slicing_of_row[i], prompt_of(shown));
    for (const ItemRecord* item : rows[i]) line.push_back(item ? result_of(*item, shown, metrics) : Value());
    append_line(std::move(line));
  }
}

}  // namespace

std::string item_table(const std::vector<const Run*>& runs) {
  std::vector<std::string> suites;
  for (const Run* run : runs) {
    for (const SuiteRun& suite : run->suites) add_once(suites, suite.name);
  }
  std::string table;
  for (const std::string& name : suites) append_suite(table, name, runs);
  return table;
}

}  // namespace assay
