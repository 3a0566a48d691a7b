#include "reports/run/item_record.h"

#include <fmt/core.h>

#include <algorithm>

namespace assay {
namespace {

constexpr std::string_view kChoices = "choices";

std::string prefix_of(const ItemRecord::Choices& set) { return set.name.empty() ? "" : set.name + "_"; }

template <class Pairs>
Value map_of(const Pairs& pairs) {
  return Value::Map(pairs.begin(), pairs.end());
}

void add_choices(const ItemRecord& item, Value::Map& line) {
  auto next = item.loglikelihoods.begin();
  for (const ItemRecord::Choices& set : item.choices) {
    const std::string prefix = prefix_of(set);
    line.emplace_back(prefix + "choices", Value::list_of(set.texts));
    line.emplace_back(prefix + "answers", Value::list_of(set.answers));
    const auto end = next + std::ssize(set.texts);
    if (!prefix.empty()) line.emplace_back(prefix + "loglikelihoods", Value::List(next, end));
    next = end;
  }
}

ItemRecord::Choices read_choices(const Field& line, const Field& texts) {
  const std::string prefix = texts.key().substr(0, texts.key().size() - kChoices.size());
  ItemRecord::Choices set{prefix.substr(0, prefix.empty() ? 0 : prefix.size() - 1)};
  for (const Field& text : texts.items()) set.texts.push_back(text.text());
  for (const Field& answer : line.at(prefix + "answers").items())
    set.answers.push_back(answer.integer_from(0));
  return set;
}

void add_outputs(const ItemRecord& item, Value::Map& line) {
  Value::List texts;
  Value::List thinking;
  Value::List reasons;
  for (const ItemRecord::Output& output : item.outputs) {
    texts.emplace_back(output.text);
    thinking.emplace_back(output.thinking);
    reasons.emplace_back(output.cut_off ? "length" : "stop");
  }
  line.insert(line.end(), {{"outputs", std::move(texts)},
                           {"thinking", std::move(thinking)},
                           {"finish_reasons", std::move(reasons)},
                           {"details", item.details},
                           {"references", Value::list_of(item.references)},
                           {"follow_ups", Value::list_of(item.follow_ups)}});
}

std::vector<std::string> texts_at(const Field& line, std::string_view key) {
  std::vector<std::string> texts;
  for (const Field& text : line.at(key).items()) texts.push_back(text.text());
  return texts;
}

std::vector<double> numbers_of(const Field& list) {
  std::vector<double> numbers;
  for (const Field& number : list.items()) numbers.push_back(number.number());
  return numbers;
}

std::vector<int> integers_at(const Field& line, std::string_view key) {
  std::vector<int> integers;
  if (const auto list = line.find(key)) {
    for (const Field& number : list->items()) integers.push_back(number.integer_from(INT16_MIN));
  }
  return integers;
}

void read_outputs(const Field& line, ItemRecord& item) {
  const std::vector<std::string> texts = texts_at(line, "outputs");
  const std::vector<std::string> thinking = texts_at(line, "thinking");
  const std::vector<std::string> reasons = texts_at(line, "finish_reasons");
  if (thinking.size() != texts.size() || reasons.size() != texts.size())
    throw line.error("not every output has its thinking and its finish reason", "Restore the line.");
  for (size_t i = 0; i < texts.size(); ++i)
    item.outputs.push_back({texts[i], thinking[i], reasons[i] == "length"});
  for (const Field& detail : line.at("details").members())
    item.details.emplace_back(detail.key(), detail.value());
  item.references = texts_at(line, "references");
  item.follow_ups = texts_at(line, "follow_ups");
}

}  // namespace

bool ItemRecord::is_exempt_from(const Metric& metric) const {
  return std::ranges::count(exempt, metric.name) > 0;
}

void ItemRecord::add(const Metric& metric, Observation observation) {
  if (is_mean(metric.aggregation)) {
    scores.emplace_back(metric.name, observation.value);
  } else if (is_of_counts(metric.aggregation)) {
    counts.emplace_back(metric.name, std::move(observation.counts));
  } else {
    counts.emplace_back(metric.name, std::vector{observation.value, observation.weight});
  }
}

std::optional<Observation> ItemRecord::observation(const Metric& metric) const {
  for (const auto& [name, score] : scores) {
    if (name == metric.name) return Observation{score};
  }
  for (const auto& [name, numbers] : counts) {
    if (name != metric.name) continue;
    if (is_of_counts(metric.aggregation)) return Observation{.counts = numbers};
    if (numbers.size() == 2) return Observation{numbers[0], numbers[1]};
  }
  if (!error.empty() || !problems.empty() || is_exempt_from(metric)) return std::nullopt;
  throw bad_input({"items.jsonl"}, fmt::format("item {} of {} has no {}", id, suite, metric.name),
                  "Delete its line and repeat the run's command.");
}

Value to_value(const ItemRecord& item) {
  Value::Map line = {{"format", kRunFormat},
                     {"suite", item.suite},
                     {"id", item.id},
                     {"status", item.error.empty() ? "scored" : "error"}};
  if (!item.error.empty()) line.emplace_back("error", item.error);
  line.emplace_back("scores", map_of(item.scores));
  if (!item.exempt.empty()) line.emplace_back("exempt", Value::list_of(item.exempt));
  if (!item.set.empty()) line.emplace_back("set", item.set);
  if (!item.decisions.empty()) line.emplace_back("decisions", Value::list_of(item.decisions));
  if (!item.embedding.empty()) line.emplace_back("embedding", Value::list_of(item.embedding));
  if (!item.loglikelihoods.empty()) line.emplace_back("loglikelihoods", Value::list_of(item.loglikelihoods));
  if (!item.outputs.empty()) add_outputs(item, line);
  Value::Map counts;
  for (const auto& [name, numbers] : item.counts) counts.emplace_back(name, Value::list_of(numbers));
  line.insert(line.end(), {{"truncated", item.truncated},
                           {"problems", Value::list_of(item.problems)},
                           {"counts", std::move(counts)},
                           {"subset", item.subset},
                           {"cluster", item.cluster},
                           {"slices", map_of(item.slices)},
                           {"digest", item.digest},
                           {"question", item.question},
                           {"target", item.target}});
  add_choices(item, line);
  return line;
}

ItemRecord read_item_record(const Field& line) {
  expect_known_format(line);
  ItemRecord item{.suite = line.at("suite").text(),
                  .id = line.at("id").text(),
                  .digest = line.at("digest").text(),
                  .subset = line.at("subset").text(),
                  .cluster = line.at("cluster").text(),
                  .question = line.at("question").text(),
                  .target = line.at("target").text(),
                  .error = line.text_or("error", ""),
                  .truncated = line.at("truncated").boolean(),
                  .problems = texts_at(line, "problems"),
                  .set = line.text_or("set", ""),
                  .decisions = integers_at(line, "decisions"),
                  .embedding = integers_at(line, "embedding")};
  for (const Field& slice : line.at("slices").members()) item.slices.emplace_back(slice.key(), slice.text());
  if (const auto list = line.find("loglikelihoods")) item.loglikelihoods = numbers_of(*list);
  if (line.find("exempt")) item.exempt = texts_at(line, "exempt");
  if (line.find("outputs")) read_outputs(line, item);
  for (const Field& score : line.at("scores").members())
    item.scores.emplace_back(score.key(), score.number());
  for (const Field& count : line.at("counts").members())
    item.counts.emplace_back(count.key(), numbers_of(count));
  size_t choices = 0;
  for (const Field& member : line.members()) {
    if (member.key().ends_with(kChoices))
      choices += item.choices.emplace_back(read_choices(line, member)).texts.size();
  }
  if (choices > item.loglikelihoods.size()) {
    throw line.error("there are more choices than log-likelihoods", "Restore the line.");
  }
  return item;
}

void expect_known_format(const Field& file) {
  const Field format = file.at("format");
  if (format.integer() > kRunFormat) {
    throw format.error(fmt::format("this is format {}, from a later version of assay", format.integer()),
                       "Upgrade assay.");
  }
}

}  // namespace assay
