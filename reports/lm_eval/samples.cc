#include "reports/lm_eval/samples.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/files.h"
#include "base/text.h"
#include "reports/lm_eval/python_json.h"

namespace assay::lm_eval {
namespace {

constexpr const char* kCopyAgain = "Copy the file again, or repeat lm-eval's run.";

// In the order of their names in `output_type_of`.
enum class OutputType { multiple_choice, loglikelihood, loglikelihood_rolling, generate_until };

OutputType output_type_of(const Task& task) {
  return static_cast<OutputType>(
      task.config()
          .at("output_type")
          .one_of({"multiple_choice", "loglikelihood", "loglikelihood_rolling", "generate_until"}));
}

std::vector<Field> at_least_one(std::vector<Field> fields, const Field& parent) {
  if (fields.empty()) throw parent.error(parent.name() + " is empty", kCopyAgain);
  return fields;
}

// Of ["-8.08", "False"], or of a document's bare "-8.08". It may be "-inf".
double loglikelihood_of(const Field& response) {
  const Field logged = at_least_one(response.one_or_many(), response).front();
  if (logged.value().is_number()) return logged.number();
  const std::string text = logged.text();
  double value = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (problem != std::errc() || end != text.data() + text.size())
    throw logged.error(excerpt(text) + " is not a log-likelihood", kCopyAgain);
  return value;
}

std::vector<size_t> true_labels(const Field& labels) {
  std::vector<size_t> answers;
  for (size_t i = 0; const Field& label : labels.items()) {
    if (label.integer() == 1) answers.push_back(i);
    ++i;
  }
  return answers;
}

// The target is an index, a list of them as Python prints it, or a choice's text.
std::vector<size_t> answers_named_by(const std::string& target, const std::vector<std::string>& choices) {
  const bool is_list = target.starts_with('[') && target.ends_with(']');
  std::vector<size_t> answers;
  for (const std::string& part :
       is_list ? split(target.substr(1, target.size() - 2), ',') : std::vector{target}) {
    const auto index = parse_integer(strip(part));
    if (index && *index >= 0 && *index < std::ssize(choices)) answers.push_back(*index);
  }
  const auto same_text = std::ranges::find(choices, target);
  if (answers.empty() && same_text != choices.end()) answers.push_back(same_text - choices.begin());
  return answers;
}

// Where the contexts vary, the right one is not logged. It is the likeliest if that scored, and of two, the
// other if it did not.
std::vector<size_t> answers_implied_by(const Field& line, const std::vector<double>& loglikelihoods) {
  const auto accuracy = line.find("acc");
  const size_t likeliest = std::ranges::max_element(loglikelihoods) - loglikelihoods.begin();
  if (accuracy && accuracy->value() == 1) return {likeliest};
  if (accuracy && accuracy->value() == 0 && loglikelihoods.size() == 2) return {1 - likeliest};
  return {};
}

std::string continuation_of(const Field& request, const Task& task) {
  const std::string delimiter = task.config().text_or("target_delimiter", " ");
  const std::string text = request.at("arg_1").text();
  return text.starts_with(delimiter) ? text.substr(delimiter.size()) : text;
}

void add_continuations(const Task& task, const Field& line, const std::vector<Field>& requests,
                       ItemRecord& item) {
  ItemRecord::Choices set{task.choice_set};
  // acc_mutual_info asks for every choice a second time, with no context.
  for (const Field& request : requests) {
    if (request.at("arg_0").text() == item.question) set.texts.push_back(continuation_of(request, task));
  }
  item.loglikelihoods.resize(set.texts.size());
  set.answers = task.choice_set == "mc2" ? true_labels(line.at("doc").at("mc2_targets").at("labels"))
                                         : answers_named_by(line.at("target").text(), set.texts);
  std::erase_if(set.answers, [&](size_t answer) { return answer >= set.texts.size(); });
  if (!set.answers.empty()) item.target = set.texts[set.answers.front()];
  item.choices.push_back(std::move(set));
}

void add_contexts(const Task& task, const Field& line, const std::vector<Field>& requests, ItemRecord& item) {
  ItemRecord::Choices set{.answers = answers_implied_by(line, item.loglikelihoods)};
  for (const Field& request : requests) set.texts.push_back(request.at("arg_0").text());
  if (!set.answers.empty()) item.question = set.texts[set.answers.front()];
  item.target = continuation_of(requests.front(), task);
  item.choices.push_back(std::move(set));
}

void add_outputs(const Task& task, const Field& line, ItemRecord& item) {
  for (const Field& request : line.at("resps").items()) {
    for (const Field& repeat : request.one_or_many()) item.outputs.push_back({repeat.text()});
  }
  // These tasks' targets are tests or placeholders, and no text to be matched.
  const bool has_reference = !task.config().boolean_or("unsafe_code", false) && task.name != "ifeval";
  const std::string target = line.at("target").text();
  if (!has_reference || strip(target).empty()) return;
  item.target = target;
  item.references = {target};
}

ItemRecord item_of(const Task& task, size_t row, const Field& line) {
  const std::vector<Field> requests = at_least_one(line.at("arguments").members(), line.at("arguments"));
  ItemRecord item{.suite = task.suite,
                  .id = fmt::format("{}{}{}", task.subset, task.subset.empty() ? "" : "/", row),
                  .subset = task.subset,
                  .question = requests.front().at("arg_0").text()};
  if (!task.subset.empty()) item.slices = {{"subject", task.subset}};

  const OutputType type = output_type_of(task);
  if (type == OutputType::generate_until) {
    add_outputs(task, line, item);
    return item;
  }
  for (const Field& response : line.at("filtered_resps").items())
    item.loglikelihoods.push_back(loglikelihood_of(response));
  if (item.loglikelihoods.size() != requests.size())
    throw line.error("not every request has one response", kCopyAgain);

  if (type == OutputType::loglikelihood_rolling) {
    std::swap(item.question, item.target);
  } else if (type == OutputType::loglikelihood) {
    item.target = requests.front().at("arg_1").text();
  } else if (requests.size() > 1 && requests[1].at("arg_0").text() != item.question) {
    add_contexts(task, line, requests, item);
  } else {
    add_continuations(task, line, requests, item);
  }
  return item;
}

void add_values(const Task& task, const Field& line, Sample& sample) {
  const std::string filter = line.text_or("filter", "none");
  // Older versions do not list a line's metrics, so the results say which to look for.
  for (const Field& reported : task.reported().members()) {
    const std::string key = reported.key();
    if (!key.ends_with("," + filter)) continue;
    if (const Value* value = line.value().find(key.substr(0, key.size() - filter.size() - 1)))
      set_member(sample.values, key, *value);
  }
}

void expect_all(const Task& task, size_t found) {
  const auto logged = task.reported().find("sample_len");
  if (found > 0 && (!logged || logged->value() == found)) return;
  throw bad_input({task.samples.string()},
                  logged
                      ? fmt::format("it has {} documents, and the results are of {}", found, logged->text())
                      : "it is empty",
                  kCopyAgain);
}

}  // namespace

std::vector<Sample> read_samples(const Task& task) {
  std::map<size_t, Sample> by_row;
  Place place{task.samples.string()};
  for (const std::string& text : split(read_file(task.samples), '\n')) {
    ++place.line;
    if (strip(text).empty()) continue;
    const Field line = python_json_document(text, place);
    const size_t row = line.at("doc_id").integer_from(0);
    if (!by_row.contains(row)) by_row[row] = {row, item_of(task, row, line)};
    add_values(task, line, by_row[row]);
  }
  expect_all(task, by_row.size());
  std::vector<Sample> samples;
  samples.reserve(by_row.size());
  for (auto& [row, sample] : by_row) samples.push_back(std::move(sample));
  return samples;
}

}  // namespace assay::lm_eval
