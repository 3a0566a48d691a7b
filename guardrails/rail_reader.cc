#include "guardrails/rail_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "guardrails/detectors/catalog.h"

namespace assay::guard {
namespace {

const Pattern& identifiers() {
  static const Pattern pattern(R"(\b[A-Za-z_]\w*)", {});
  return pattern;
}

AllowList read_allow_list(const Field& entries) {
  AllowList allowed;
  for (const Field& entry : entries.one_or_many()) {
    if (entry.value().is_map()) {
      entry.allow_only({"pattern"});
      allowed.patterns.emplace_back(entry.at("pattern").text(), entry.place());
    } else {
      allowed.phrases.push_back(to_lower(entry.text()));
    }
  }
  return allowed;
}

void read_action(const Field& entry, Rail& rail) {
  rail.action =
      static_cast<Action>(entry.at("action").keyword_among({kActionNames.begin(), kActionNames.end()}));
  if (const auto on_error = entry.find("on_error"))
    rail.on_error = std::array{Action::allow, Action::flag,
                               Action::block}[on_error->keyword_among({"allow", "flag", "block"})];
  for (const auto& [key, action] :
       {std::pair("replacement", Action::redact), {"template", Action::rewrite}}) {
    if (entry.find(key) && rail.action != action)
      throw entry.at(key).error(fmt::format("'{}' goes with the action {}", key, name_of(action)),
                                "Remove it, or change the action.");
  }
  rail.replacement = entry.text_or("replacement", rail.replacement);
  if (rail.action == Action::rewrite) {
    const Field source = entry.at("template");
    rail.rewriting.emplace(source.text(), source.place()).render(Value::Map{{"text", ""}, {"context", ""}});
  }
  if (const auto message = entry.find("message"); message && message->value().is_map()) {
    for (const Field& own : message->members()) rail.messages[own.key()] = own.text();
  } else if (message) {
    rail.message = message->text();
  }
}

std::string choose_name(const Field& entry, const std::vector<Rail>& earlier) {
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::count(earlier, name, &Rail::name) > 0;
  };
  if (const auto name = entry.find("name")) {
    if (is_taken(name->text()))
      throw name->error("two rails of this stage are called " + excerpt(name->text()), "Rename one.");
    return name->text();
  }
  const auto detect = entry.find("detect");
  const std::string stem = !detect                    ? "condition"
                           : detect->value().is_map() ? to_lower(detect->at("type").text())
                                                      : detect->text();
  std::string name = stem;
  for (int number = 2; is_taken(name); ++number) name = fmt::format("{}_{}", stem, number);
  return name;
}

}  // namespace

void RailReader::define(const Field& detector) {
  if (!identifiers().matches_all_of(detector.key()))
    throw detector.error(excerpt(detector.key()) + " cannot stand in a condition",
                         "Use letters, digits and _.");
  if (named_.contains(detector.key()))
    throw detector.error("an included policy has a detector " + excerpt(detector.key()) + " too",
                         "Rename one.");
  named_[detector.key()] = make(detector);
}

std::shared_ptr<const Detector> RailReader::make(const Field& options) {
  auto detector = std::make_shared<const Detector>(make_detector(options, models_));
  identities_.push_back(detector->identity);
  return detector;
}

// A type's name stands for that detector with no options.
std::shared_ptr<const Detector> RailReader::find(const Field& name, Stage stage) {
  const std::string type = to_lower(name.text());
  for (const std::string& spelling : {name.text(), type}) {
    if (const auto known = named_.find(spelling); known != named_.end()) return known->second;
  }
  std::vector<std::string> names = detector_types();
  if (std::ranges::count(names, type) == 0) {
    for (const auto& [own, detector] : named_) names.push_back(own);
    throw name.error("there is no detector " + excerpt(name.text()), suggest(name.text(), names));
  }
  Value::Map options = {{"type", type}};
  if (type == "injection" && stage == Stage::retrieval) options.emplace_back("source", "retrieved");
  return make(field_at(name.place(), options));
}

Condition RailReader::read_condition(const Field& when, Stage stage) {
  const std::string source = when.text();
  Condition condition{Template("{{ " + source + " }}", when.place())};
  const std::set<std::string_view> grammar = {"and", "or", "not", "min", "max", "abs"};
  for (const std::string_view word : identifiers().find_matches(source)) {
    if (!grammar.contains(word) && !condition.detectors.contains(std::string(word)))
      condition.detectors[std::string(word)] = find(field_at(when.place(), word), stage);
  }
  for (const double score : {0.0, 1.0}) {
    Value::Map scores;
    for (const auto& [name, detector] : condition.detectors) scores.emplace_back(name, score);
    if (scores.empty() || !condition.expression.evaluate(scores).is_boolean())
      throw when.error("this is no test of scores", "Compare each, as in `toxic > 0.8 and injection > 0.3`.");
  }
  return condition;
}

Rail RailReader::read(const Field& entry, Stage stage, const std::vector<Rail>& earlier) {
  entry.allow_only({"name", "detect", "when", "threshold", "allow", "action", "message", "replacement",
                    "template", "on_error", "last_turn_only"});
  const auto detect = entry.find("detect");
  if (!detect && !entry.find("when"))
    throw entry.error("this rail would never fire",
                      "Give it `detect` with a detector, or `when` with a condition.");
  if (!detect && entry.find("threshold"))
    throw entry.error("`threshold` goes with `detect`", "Remove it, or name a detector.");
  Rail rail{choose_name(entry, earlier), entry.place()};
  read_action(entry, rail);
  rail.last_turn_only = entry.boolean_or("last_turn_only", false);
  if (const auto allow = entry.find("allow")) rail.allowed = read_allow_list(*allow);
  if (const auto when = entry.find("when")) rail.condition = read_condition(*when, stage);
  if (!detect) return rail;
  rail.detector = detect->value().is_map() ? make(*detect) : find(*detect, stage);
  rail.threshold =
      entry.find("threshold") ? entry.at("threshold").number_between(0, 1) : rail.detector->threshold;
  return rail;
}

}  // namespace assay::guard
