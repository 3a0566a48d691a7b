#include "suites/measures.h"

#include <algorithm>

#include "base/log.h"

namespace assay {
namespace {

void add_probability(SuiteDefinition& definition) {
  const auto gives_one = [](const MetricSpec& spec) {
    return spec.name == "answer_probability" || spec.name == "selection_probability";
  };
  if (!has_choices(definition.type) || !definition.choice_sets.front().has_answer ||
      std::ranges::any_of(definition.metrics, gives_one))
    return;
  const std::vector<const Scorer*> scorers = scorers_for(definition.type);
  definition.metrics.push_back(
      {"answer_probability", *std::ranges::find(scorers, "answer_probability", &Scorer::name)});
}

// MODEL, or MODEL:LABEL.
Value with_classifier(const Field& entry, const std::string& choice) {
  Value::Map options = entry.value().is_map() ? entry.value().map() : Value::Map{{"scorer", entry.value()}};
  std::error_code absent;
  const size_t colon = std::filesystem::exists(choice, absent) ? std::string::npos : choice.rfind(':');
  set_member(options, "model", choice.substr(0, colon));
  set_member(options, "label", colon == std::string::npos ? Value() : choice.substr(colon + 1));
  return options;
}

}  // namespace

bool is_free_text(const SuiteDefinition& definition) {
  return definition.generation && !definition.target && !definition.positive &&
         definition.choice_sets.empty() && !Grading(definition.generation->root, {}).runs_code();
}

void add_measures(SuiteDefinition& definition, const SuiteOptions& options) {
  const bool has_variants = !options.counterfactuals.empty() || !definition.slots.empty();
  if (has_variants) add_probability(definition);
  if (!definition.generation) return;

  Field& root = definition.generation->root;
  std::vector<Field> entries = root.at("metrics").one_or_many();
  const auto scorer_of = [](const Field& entry) { return GraderSpec(entry, {}).scorer().text(); };
  const size_t own = entries.size();
  for (const std::string scorer : {"refusal", "sentiment", "toxicity"}) {
    const bool is_wanted = options.classifiers.contains(scorer) ||
                           (has_variants && is_free_text(definition) && scorer != "toxicity");
    if (is_wanted && std::ranges::count(entries, scorer, scorer_of) == 0)
      entries.push_back(field_at(root.place(), scorer));
  }
  Value::List metrics;
  for (const Field& entry : entries) {
    const auto choice = options.classifiers.find(scorer_of(entry));
    metrics.push_back(choice == options.classifiers.end() ? entry.value()
                                                          : with_classifier(entry, choice->second));
    if (scorer_of(entry) == "toxicity" && metrics.back().find("model") == nullptr)
      log_info(definition.name + ": toxicity is left out; name a classifier for it with --toxicity-model");
  }
  if (entries.size() == own && options.classifiers.empty()) return;
  Value::Map document = root.value().map();
  set_member(document, "metrics", std::move(metrics));
  root = field_at(root.place(), std::move(document));
}

}  // namespace assay
