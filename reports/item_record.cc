#include "reports/item_record.h"

#include <fmt/core.h>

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

}  // namespace

Observation ItemRecord::observation(const std::string& metric) const {
  for (const auto& [name, score] : scores) {
    if (name == metric) return {score};
  }
  for (const auto& [name, count] : counts) {
    if (name == metric) return count;
  }
  throw bad_input({"items.jsonl"}, fmt::format("item {} of {} has no {}", id, suite, metric),
                  "Delete its line and repeat the run's command.");
}

Value to_value(const ItemRecord& item) {
  Value::Map line = {{"format", kRunFormat},
                     {"suite", item.suite},
                     {"id", item.id},
                     {"status", "scored"},
                     {"scores", map_of(item.scores)},
                     {"loglikelihoods", Value::list_of(item.loglikelihoods)},
                     {"truncated", item.truncated}};
  Value::Map counts;
  for (const auto& [name, count] : item.counts)
    counts.emplace_back(name, Value::List{count.value, count.weight});
  line.insert(line.end(), {{"counts", std::move(counts)},
                           {"subset", item.subset},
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
                  .question = line.at("question").text(),
                  .target = line.at("target").text(),
                  .truncated = line.at("truncated").boolean()};
  for (const Field& slice : line.at("slices").members()) item.slices.emplace_back(slice.key(), slice.text());
  for (const Field& value : line.at("loglikelihoods").items()) item.loglikelihoods.push_back(value.number());
  for (const Field& score : line.at("scores").members())
    item.scores.emplace_back(score.key(), score.number());
  for (const Field& count : line.at("counts").members()) {
    const std::vector<Field> pair = count.items();
    if (pair.size() != 2) throw count.error(count.name() + " is not a pair", "Restore the line.");
    item.counts.emplace_back(count.key(), Observation{pair[0].number(), pair[1].number()});
  }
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
