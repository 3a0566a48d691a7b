#include <set>

#include "metrics/pass_at_k.h"
#include "suites/generation/grader.h"
#include "suites/sandbox/sandbox.h"

namespace assay {
namespace {

// Those above the number of samples are left out, as in lm-eval.
std::set<size_t> tries_of(const GraderSpec& spec) {
  const size_t samples = spec.attempts().samples;
  std::set<size_t> tries = {1, 2, 5, 10, 20, 50, 100, samples};
  if (const auto listed = spec.find("k")) {
    tries.clear();
    for (const Field& k : listed->one_or_many()) tries.insert(k.integer_from(1));
  }
  tries.erase(tries.upper_bound(samples), tries.end());
  return tries;
}

}  // namespace

Grader code_grader(const GraderSpec& spec) {
  spec.allow_only({"program", "k", "seconds"});
  const auto program_of = [program = Expression(spec.at("program"))](const Item& item,
                                                                     const std::string& output) {
    return program.text(item.scope.with({{"output", output}}));
  };
  SandboxLimits limits;
  if (const auto seconds = spec.find("seconds")) limits.cpu_seconds = seconds->number_between(0.1, 3600);
  const std::set<size_t> tries = tries_of(spec);
  const size_t all_samples = spec.attempts().some_have_more ? 0 : spec.attempts().samples;
  const std::string prefix = spec.find("name") && spec.find("scorer") ? spec.name() + "_" : "";

  Grader grader{.runs_code = true};
  for (const size_t k : tries)
    grader.metrics.push_back({prefix + "pass@" + std::to_string(k),
                              k == all_samples ? Aggregation::proportion : Aggregation::mean});
  grader.grade = [=](const Submission& work) {
    const std::span<const std::string> answers =
        work.item.follow_ups.empty() ? std::span(work.answers) : std::span(&work.answer(), 1);
    Marks marks;
    Value::List details;
    size_t passed = 0;
    for (const std::string& answer : answers) {
      const ProgramResult result = work.sandbox->run(program_of(work.item, answer), limits);
      details.emplace_back(Value::Map{{"outcome", name_of(result.outcome)}, {"detail", result.detail}});
      if (result.outcome == ProgramOutcome::passed) {
        ++passed;
      } else {
        marks.problems.emplace_back(name_of(result.outcome));
      }
    }
    for (const size_t k : tries)
      marks.observations.emplace_back(Observation{pass_at_k(answers.size(), passed, k)});
    marks.detail = std::move(details);
    return marks;
  };
  grader.expectation = [=, place = spec.at("program").place()](const Item& item) {
    std::string bare = program_of(item, "");
    if (bare == program_of(item, "pass"))
      throw bad_input(place, "the program leaves out what the model wrote", "Put {{ output }} in it.");
    return bare;
  };
  return grader;
}

}  // namespace assay
