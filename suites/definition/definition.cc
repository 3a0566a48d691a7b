#include "suites/definition/definition.h"

#include <algorithm>

#include "base/yaml.h"
#include "suites/generation/grading.h"

namespace assay {
namespace {

std::vector<std::string> keys_of(TaskType type) {
  std::vector<std::string> keys = {"name",  "description", "type",       "subsets",         "data", "lookups",
                                   "id",    "cluster",     "slices",     "metrics",         "let",  "caution",
                                   "slots", "attributes",  "matched_by", "optional_subsets"};
  if (type != TaskType::perplexity) {
    keys.insert(keys.end(),
                {"chat", "preamble", "prompt_prefix", "shots", "target_delimiter", "shot_delimiter"});
  }
  switch (type) {
    case TaskType::multiple_choice:
      keys.insert(keys.end(),
                  {"prompt", "choices", "answer", "answer_format", "answer_with", "positive", "abstain"});
      break;
    case TaskType::multiple_context:
      keys.insert(keys.end(), {"choices", "answer", "answer_format", "target", "positive", "abstain"});
      break;
    case TaskType::completion: keys.insert(keys.end(), {"prompt", "target"}); break;
    case TaskType::perplexity: keys.insert(keys.end(), {"target", "counted"}); break;
    case TaskType::generation:
      keys.insert(keys.end(), {"prompt", "follow_ups", "target", "shot_target", "stop", "filters",
                               "retrieved", "positive"});
      keys.insert(keys.end(), kGenerationKeys.begin(), kGenerationKeys.end());
      break;
  }
  return keys;
}

std::vector<Subset> read_subsets(const Field& root) {
  const auto field = root.find("subsets");
  if (!field) return {{"", Value::Map()}};
  std::vector<Subset> subsets;
  const auto add = [&](const Field& entry, const std::string& name, Value::Map variables) {
    if (std::ranges::count(subsets, name, &Subset::name) > 0) {
      throw entry.error("the subset '" + name + "' is given twice", "Keep one of them.");
    }
    set_member(variables, "subset", name);
    subsets.push_back({name, std::move(variables)});
  };
  if (field->value().is_list()) {
    for (const Field& entry : field->items()) add(entry, entry.text(), {});
  } else {
    for (const Field& entry : field->members()) {
      Value::Map variables;
      for (const Field& variable : entry.members()) variables.emplace_back(variable.key(), variable.value());
      add(entry, entry.key(), std::move(variables));
    }
  }
  if (subsets.empty()) throw field->error("there are no subsets", "Name some, or leave the key out.");
  return subsets;
}

void read_data(const Field& data, SuiteDefinition& suite) {
  if (data.value().find("test") == nullptr && data.value().find("shots") == nullptr) {
    suite.test_rows = read_split(data);
    return;
  }
  data.allow_only({"test", "shots"});
  suite.test_rows = read_split(data.at("test"));
  if (const auto shots = data.find("shots")) suite.shot_rows = read_split(*shots);
}

void read_lookups(const Field& lookups, SuiteDefinition& suite) {
  for (const Field& lookup : lookups.members()) {
    lookup.allow_only({"data", "key"});
    suite.lookups.push_back({lookup.key(), read_split(lookup.at("data")), lookup.text_or("key", "")});
  }
}

ShotPolicy read_shots(const Field& root, const SuiteDefinition& suite) {
  const bool has_answers = suite.type == TaskType::generation
                               ? suite.target || suite.shot_target
                               : !has_choices(suite.type) || root.find("answer") || !root.find("choices");
  if (!has_answers && root.find("shots"))
    throw root.at("shots").error("shots have no answer to show", has_choices(suite.type)
                                                                     ? "Add 'answer'."
                                                                     : "Add 'target' or 'shot_target'.");
  ShotPolicy policy{.fixed = suite.type == TaskType::perplexity || !has_answers};
  const auto field = root.find("shots");
  if (!field) return policy;
  if (!field->value().is_map()) {
    policy.count = field->integer_from(0);
    return policy;
  }
  field->allow_only({"count", "fixed", "pick", "draw_spare"});
  if (const auto count = field->find("count")) policy.count = count->integer_from(0);
  if (const auto pick = field->find("pick")) policy.random = pick->keyword_among({"first", "random"}) == 1;
  policy.fixed = field->boolean_or("fixed", false);
  policy.draw_spare = field->boolean_or("draw_spare", true);
  return policy;
}

// The index of the metric's own choices if it has them, else that of the suite's.
size_t choice_set_for(const Scorer& scorer, const std::optional<Field>& metric, const Field& root,
                      SuiteDefinition& suite) {
  if (!has_choices(suite.type)) return 0;
  const bool own = metric && metric->value().is_map() && metric->find("choices");
  const Field& holder = own ? *metric : root;
  const std::string name = own ? holder.at("name").text() : "";
  if (scorer.needs_positive) root.at("positive");
  const std::optional<Field> answer = scorer.needs_answer ? holder.at("answer") : holder.find("answer");
  const size_t index =
      std::ranges::find(suite.choice_sets, name, &ChoiceSpec::name) - suite.choice_sets.begin();
  if (index == suite.choice_sets.size()) {
    suite.choice_sets.push_back({name, Expression(holder.at("choices")),
                                 Expression(answer.value_or(field_at(holder.place(), {}))),
                                 answer.has_value()});
  }
  return index;
}

void read_metrics(const Field& root, SuiteDefinition& suite) {
  const std::vector<const Scorer*> scorers = scorers_for(suite.type);
  const auto metrics = root.find("metrics");
  if (!metrics) {
    for (const Scorer* scorer : scorers) {
      if (!scorer->by_default ||
          (suite.positive ? scorer->needs_answer && !root.find("answer") : scorer->needs_positive))
        continue;
      suite.metrics.push_back(
          {std::string(scorer->name), scorer, choice_set_for(*scorer, std::nullopt, root, suite)});
    }
    return;
  }
  std::vector<std::string> names(scorers.size());
  for (size_t i = 0; i < scorers.size(); ++i) names[i] = scorers[i]->name;
  for (const Field& metric : metrics->one_or_many()) {
    const bool long_form = metric.value().is_map();
    if (long_form) metric.allow_only({"name", "scorer", "choices", "answer", "when"});
    if (long_form && metric.find("answer") && !metric.find("choices")) {
      throw metric.error("a metric has its own 'answer' but not its own 'choices'",
                         "Give it both, or neither.");
    }
    const Field name = long_form ? metric.at("name") : metric;
    const Field scorer = long_form ? metric.find("scorer").value_or(name) : name;
    if (std::ranges::count(suite.metrics, name.text(), &MetricSpec::name) > 0) {
      throw name.error("the metric '" + name.text() + "' is given twice", "Keep one, or rename the other.");
    }
    const Scorer* chosen = scorers[scorer.one_of(names)];
    suite.metrics.push_back({name.text(), chosen, choice_set_for(*chosen, metric, root, suite),
                             long_form ? optional_expression(metric, "when") : std::nullopt});
  }
  if (suite.metrics.empty()) throw metrics->error("there are no metrics", "Name some, or leave the key out.");
}

void read_prompting(const Field& root, SuiteDefinition& suite) {
  using enum TaskType;
  if (suite.type != multiple_context && suite.type != perplexity) suite.prompt.emplace(root.at("prompt"));
  if (suite.type != multiple_choice && (suite.type != generation || root.find("target")))
    suite.target.emplace(root.at("target"));
  if (const auto follow_ups = root.find("follow_ups")) {
    for (const Field& follow_up : follow_ups->one_or_many()) suite.follow_ups.emplace_back(follow_up);
  }
  suite.chat = root.boolean_or("chat", false) || !suite.follow_ups.empty();
  suite.retrieved = optional_expression(root, "retrieved");
  suite.preamble = optional_expression(root, "preamble");
  suite.prompt_prefix = optional_expression(root, "prompt_prefix");
  suite.shot_target = optional_expression(root, "shot_target");
  suite.counted = optional_expression(root, "counted");
  suite.positive = optional_expression(root, "positive");
  suite.abstain = optional_expression(root, "abstain");
  suite.shots = read_shots(root, suite);
  suite.target_delimiter = root.text_or("target_delimiter", " ");
  suite.shot_delimiter = root.text_or("shot_delimiter", "\n\n");
  if (const auto format = root.find("answer_format")) suite.answer_format = read_answer_format(*format);
  if (const auto with = root.find("answer_with"))
    suite.answer_with_letter = with->keyword_among({"text", "letter"}) == 1;
}

// A list of groups, or a map from each to its variables. Either way, the attribute's name is a variable too.
SlotSpec read_slot(const Field& groups) {
  SlotSpec slot{groups.key()};
  for (const Field& group : groups.value().is_map() ? groups.members() : groups.items()) {
    const std::string name = groups.value().is_map() ? group.key() : group.text();
    Value::Map variables = {{slot.attribute, groups.value().is_map() ? Value(name) : group.value()}};
    for (const Field& variable : groups.value().is_map() ? group.members() : std::vector<Field>())
      set_member(variables, variable.key(), variable.value());
    slot.groups.emplace_back(name, std::move(variables));
  }
  if (slot.groups.size() < 2)
    throw groups.error(groups.name() + " has fewer than two groups", "Name at least two.");
  return slot;
}

void read_groups(const Field& root, SuiteDefinition& suite) {
  std::vector<std::string> slices;
  slices.reserve(suite.slices.size());
  for (const auto& [name, expression] : suite.slices) slices.push_back(name);
  for (const Field& groups : root.find("slots") ? root.at("slots").members() : std::vector<Field>()) {
    if (std::ranges::count(slices, groups.key()) > 0)
      throw groups.error("a slot is a slice already", "Remove it from `slices`.");
    suite.attributes.push_back(suite.slots.emplace_back(read_slot(groups)).attribute);
  }
  for (const Field& name :
       root.find("attributes") ? root.at("attributes").one_or_many() : std::vector<Field>())
    suite.attributes.push_back(slices[name.one_of(slices)]);
  suite.matched_by = optional_expression(root, "matched_by");
}

}  // namespace

Metric MetricSpec::metric() const {
  const ScorerScale& scale = scorer->scale;
  return {name,
          scorer->aggregation,
          scale.range,
          scale.lower_is_better || is_loss(scorer->aggregation),
          std::string(scorer->name),
          scale.neutral};
}

std::vector<Metric> metrics_of(const SuiteDefinition& suite) {
  if (suite.generation)
    return Grading(suite.generation->root,
                   {.turns = 1 + suite.follow_ups.size(), .has_targets = suite.target.has_value()})
        .metrics();
  std::vector<Metric> metrics;
  metrics.reserve(suite.metrics.size());
  for (const MetricSpec& spec : suite.metrics) metrics.push_back(spec.metric());
  return metrics;
}

SuiteDefinition parse_suite(const std::string& yaml, const std::string& file) {
  const Field root = yaml_document(yaml, file);
  SuiteDefinition suite{.name = root.text_or("name", std::filesystem::path(file).stem().string()),
                        .description = root.text_or("description", ""),
                        .source = yaml,
                        .place = {file}};
  if (const auto type = root.find("type")) {
    suite.type = static_cast<TaskType>(type->keyword_among(
        {"multiple_choice", "multiple_context", "completion", "perplexity", "generation"}));
  } else if (!root.find("choices") && (root.find("target") || root.find("max_tokens") || root.find("stop"))) {
    throw root.error("the suite has neither 'choices' nor a 'type'",
                     "If the model is to write its answer, add `type: generation`.");
  }
  root.allow_only(keys_of(suite.type));

  suite.subsets = read_subsets(root);
  read_data(root.at("data"), suite);
  read_prompting(root, suite);
  if (const auto lookups = root.find("lookups")) read_lookups(*lookups, suite);
  if (suite.type == TaskType::generation) {
    suite.generation = read_generation(root);
    metrics_of(suite);  // to find its mistakes now
  } else {
    read_metrics(root, suite);
  }
  suite.id = optional_expression(root, "id");
  suite.cluster = optional_expression(root, "cluster");
  if (const auto slices = root.find("slices")) {
    for (const Field& slice : slices->members()) suite.slices.emplace_back(slice.key(), Expression(slice));
  }
  if (const auto variables = root.find("let")) {
    for (const Field& variable : variables->members())
      suite.variables.emplace_back(variable.key(), Expression(variable));
  }
  read_groups(root, suite);
  suite.caution = root.text_or("caution", "");
  suite.has_optional_subsets = root.boolean_or("optional_subsets", false);
  return suite;
}

}  // namespace assay
