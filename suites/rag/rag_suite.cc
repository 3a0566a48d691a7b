#include "suites/rag/rag_suite.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/json.h"
#include "base/log.h"
#include "base/text.h"
#include "suites/items/row_reader.h"

namespace assay {
namespace {

// Its digest covers what any system is held to, and nothing of what this one did.
Item item_of(const RagCase& own, const Cells& row, const std::vector<std::string>& slice_columns) {
  // A file of retrieval alone has no answers, and an empty one would count as a problem.
  Item item{.id = own.id,
            .question = own.question,
            .target = own.references.empty() ? "" : own.references.front(),
            .references = own.references,
            .given = {own.answer.value_or("(none)")}};
  item.digest = digest_of(item, {Value::Map(own.relevant.begin(), own.relevant.end())});
  std::vector<std::string> columns = slice_columns;
  if (row.column("category") != nullptr && std::ranges::count(columns, "category") == 0)
    columns.emplace_back("category");
  for (const std::string& column : columns) {
    if (row.column(column) == nullptr)
      throw bad_input(row.place(), "there is no column " + excerpt(column) + " to slice by",
                      "Use one of: " + row.names() + ".");
    const Value* cell = row.find(column);
    item.slices.emplace_back(column, cell != nullptr ? strip(spelling(*cell)) : "");
  }
  return item;
}

// Each of these would pass for a system that retrieves nothing of use, or for one with no faults.
void warn_of_doubtful_labels(const std::vector<RagCase>& cases, const std::string& file) {
  const auto is_hit = [](const RagCase& own) {
    return own.is_ranked() && reciprocal_rank(own.ranking.value()) > 0;
  };
  const size_t ranked = std::ranges::count_if(cases, &RagCase::is_ranked);
  if (ranked == 0) {
    log_warning(file +
                ": no question has relevant passages, so there is no recall, MRR or nDCG; see docs/rag.md");
  } else if (std::ranges::none_of(cases, is_hit)) {
    log_warning(file + ": no relevant passage was ever retrieved; check that both are named alike");
  } else if (ranked < cases.size()) {
    log_warning(
        fmt::format("{}: {} of {} questions have no relevant passage, and count in no metric of ranks", file,
                    cases.size() - ranked, cases.size()));
  }
  if (std::ranges::all_of(cases, [](const RagCase& own) { return own.references.empty(); }) &&
      cases.front().answer)
    log_warning(file + ": no question has a `reference`, so an answer fails only by being ungrounded");
}

}  // namespace

Suite load_rag_suite(const std::filesystem::path& file, const std::filesystem::path& qrels,
                     const RagSettings& settings, const SuiteOptions& options) {
  const Table table = read_table(file);
  Suite suite{.name = "rag",
              .definition_digest = sha256(to_json(Value::list_of(settings.cutoffs))),
              .outputs_digest = table.sha256,
              .files = {{table.file, table.sha256, table.rows.size()}}};
  Qrels labels;
  if (!qrels.empty()) {
    const Table rows = read_table(qrels);
    labels = read_qrels(rows);
    suite.files.push_back({rows.file, rows.sha256, rows.rows.size()});
  }
  std::vector<RagCase> cases;
  std::map<std::string, int> lines;
  for (const Row& row :
       std::span(table.rows).first(std::min(table.rows.size(), options.limit.value_or(SIZE_MAX)))) {
    const Cells cells(row.fields, {table.file, row.line});
    const RagCase& own = cases.emplace_back(read_rag_case(cells, cases.size(), labels));
    if (const auto [first, is_new] = lines.try_emplace(own.id, row.line); !is_new)
      throw bad_input(own.place, fmt::format("line {} has the id {} too", first->second, excerpt(own.id)),
                      "Give each question one row, with all its passages in a list.");
    suite.items.push_back(item_of(own, cells, options.slice_columns));
  }
  // A question that went unanswered must not drop out of the scores.
  const bool has_answers =
      std::ranges::any_of(cases, [](const RagCase& own) { return own.answer.has_value(); });
  for (size_t i = 0; has_answers && i < cases.size(); ++i)
    suite.items[i].given = {cases[i].answer.emplace(cases[i].answer.value_or(""))};
  warn_of_doubtful_labels(cases, table.file);
  suite.metrics = suite.grading.emplace(suite.name, rag_grader(std::move(cases), settings)).metrics();
  if (suite.metrics.empty())
    throw bad_input({table.file}, "there is nothing to score",
                    "Add `relevant_ids` for retrieval, or `answer` and `reference` for the answers.");
  return suite;
}

}  // namespace assay
