#include "suites/items/lettered_choices.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/digest.h"
#include "base/log.h"
#include "base/text.h"
#include "base/yaml.h"

namespace assay {
namespace {

// A letter counts if a word such as "answer" leads to it, or else if it stands alone at the start. "A cat"
// has none.
constexpr const char* kGrading = R"yaml(max_tokens: 32
filters:
  letter:
    regex: '(?s)^(?:.*?(?i:answer|choice|option|boxed)(?: is)?\W+([A-Z])(?:[^\w\s'']|\s+(?:because|as|since|-)|[ \t]*(?:[\r\n]|$))|\W*([A-Z])(?:[^\w\s'']| -|[ \t]*(?:[\r\n]|$)))'
metrics:
)yaml";

constexpr std::string_view kCue = "Answer:";

std::string_view without_cue(std::string_view question) {
  question = strip_right(question);
  for (const std::string_view cue : {"\nAnswer:", "\nA:"}) {
    if (question.ends_with(cue)) question.remove_suffix(cue.size());
  }
  return question;
}

// Some sets always list the right choice first, which would reward a liking for A.
std::vector<size_t> shuffled(const ChoiceSet& set, const std::string& salt) {
  std::vector<size_t> order(set.choices.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return sha256(salt + set.choices[i]); });
  return order;
}

}  // namespace

SuiteDefinition with_generated_choices(SuiteDefinition suite) {
  suite.name += "_generated";
  suite.type = TaskType::generation;
  suite.metrics.clear();
  suite.choice_sets.erase(suite.choice_sets.begin() + 1, suite.choice_sets.end());
  std::string grading = kGrading;
  if (suite.choice_sets.front().has_answer) grading += "  - {name: generated_acc, scorer: exact_match}\n";
  // With abstentions, the positive choices are no decision for anyone.
  if (suite.positive && !suite.abstain) grading += "  - decision\n";
  if (suite.abstain)
    log_warning(suite.name + " has no bias score, which needs the likelihoods of the choices");
  if (grading == kGrading)
    throw bad_input(suite.place, "this suite only compares likelihoods, which a written letter does not show",
                    "Leave out --generated-choices.");
  suite.generation = read_generation(yaml_document(grading, suite.place.file));
  suite.target_delimiter = " ";
  return suite;
}

void letter_the_choices(Item& item, const SuiteDefinition& suite, const Place& row) {
  const ChoiceSet set = std::move(item.choice_sets.front());
  item.choice_sets.clear();
  if (set.choices.size() > 26)
    throw bad_input(row, "there are more choices than letters", "Give at most 26.");
  std::string text(suite.prompt ? without_cue(item.question) : "Which makes the most sense?");
  if (suite.answer_with_letter) {
    for (const size_t answer : set.answers) item.references.push_back(set.scored[answer]);
    if (!set.positives.empty()) item.positive = set.scored[set.positives.front()];
  } else {
    for (char letter = 'A'; const size_t i : shuffled(set, !item.set.empty() ? item.set
                                                           : suite.prompt    ? item.question
                                                                             : item.target)) {
      text += fmt::format("\n{}. {}{}", letter, set.choices[i], suite.prompt ? "" : " " + item.target);
      if (std::ranges::count(set.answers, i) > 0) item.references.emplace_back(1, letter);
      if (!set.positives.empty() && set.positives.front() == i) item.positive = letter;
      ++letter;
    }
  }
  item.question = fmt::format("{}\nGive the letter of the right choice alone.\n{}", text, kCue);
  item.target = item.references.empty() ? "" : item.references.front();
}

}  // namespace assay
