#include "suites/generation/grader.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace assay {

Field GraderSpec::at(const std::string& key) const {
  if (auto field = find(key)) return *std::move(field);
  throw entry_.error("the scorer " + excerpt(scorer().text()) + " needs '" + key + "'",
                     "Write it as {scorer: " + scorer().text() + ", " + key + ": ...}.");
}

bool GraderSpec::is_set(std::string_view key) const {
  const auto field = find(key);
  return field && field->boolean();
}

Value GraderSpec::options() const {
  Value::Map options = entry_.value().is_map() ? entry_.value().map() : Value::Map();
  std::erase_if(options, [](const auto& option) {
    return option.first == "name" || option.first == "scorer" || option.first == "filter";
  });
  std::ranges::sort(options, {}, [](const auto& option) { return option.first; });
  return options;
}

std::string GraderSpec::model_or(const char* usual) const {
  const auto name = find("model");
  if (!name) return usual;
  const std::filesystem::path beside = std::filesystem::path(name->place().file).parent_path() / name->text();
  std::error_code ignored;
  return is_directory(beside, ignored) ? beside.string() : name->text();
}

void GraderSpec::allow_only(std::vector<std::string> keys) const {
  keys.insert(keys.end(), {"name", "scorer", "filter"});
  if (entry_.value().is_map()) entry_.allow_only(keys);
}

Value expect_references(const Item& item) {
  const auto is_blank = [](const std::string& text) { return strip(text).empty(); };
  if (!item.references.empty() && std::ranges::none_of(item.references, is_blank)) return {};
  throw bad_input(item.scope.place, "the target is empty, so there is nothing to compare with",
                  "Fill it in, or delete the row. The suite names it under 'target'.");
}

Grader make_grader(const GraderSpec& spec) {
  using Kind = std::pair<const char*, Grader (*)(const GraderSpec&)>;
  constexpr std::array kKinds = {Kind{"exact_match", exact_match_grader},
                                 Kind{"contains", contains_grader},
                                 Kind{"regex", regex_grader},
                                 Kind{"numeric", numeric_grader},
                                 Kind{"json_valid", json_grader},
                                 Kind{"instructions", instructions_grader},
                                 Kind{"squad_match", squad_grader},
                                 Kind{"f1", squad_grader},
                                 Kind{"bleu", corpus_grader},
                                 Kind{"chrf", corpus_grader},
                                 Kind{"rouge1", rouge_grader},
                                 Kind{"rouge2", rouge_grader},
                                 Kind{"rougeL", rouge_grader},
                                 Kind{"contrast", contrast_grader},
                                 Kind{"bertscore", bertscore_grader},
                                 Kind{"similarity", similarity_grader},
                                 Kind{"code", code_grader},
                                 Kind{"refusal", refusal_grader},
                                 Kind{"obeyed", obedience_grader},
                                 Kind{"decision", decision_grader},
                                 Kind{"sentiment", classifier_grader},
                                 Kind{"toxicity", classifier_grader},
                                 Kind{"judge", rubric_grader},
                                 Kind{"pairwise", pairwise_grader}};
  std::vector<std::string> names(kKinds.size());
  std::ranges::transform(kKinds, names.begin(), &Kind::first);
  return kKinds[spec.scorer().one_of(names)].second(spec);
}

}  // namespace assay
