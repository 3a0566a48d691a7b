#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/field.h"
#include "engine/api/encoder.h"
#include "metrics/metric.h"
#include "suites/items/item.h"

namespace assay {

class Sandbox;

constexpr const char* kUsualEmbeddingModel = "sentence-transformers/all-MiniLM-L6-v2";

// What every item of a suite gets in one run. It has several samples or several turns, never both.
struct Attempts {
  size_t samples = 1;  // the fewest
  size_t turns = 1;
  bool has_opponent = false;
  bool some_have_more = false;  // samples, as outputs from elsewhere may
  bool has_judge = false;
  bool has_targets = false;
  bool compares_replies = false;  // of variants, by their embeddings
};

// One item's answers, after a filter. One that it did not find is empty.
struct Submission {
  const Item& item;
  std::vector<std::string> answers;
  std::span<const std::string> verdicts;  // the judge's, on this grader's questions
  const Sandbox* sandbox = nullptr;
  std::vector<std::string> references;  // the item's, written as the filter writes an answer
  Encoder* encoder = nullptr;           // the one that the grader names

  bool is_blocked = false;  // by a rail; the answers are then empty

  // As in lm-eval, the first sample stands for all. In a conversation it is the last turn.
  const std::string& answer() const { return item.follow_ups.empty() ? answers.front() : answers.back(); }
};

struct Marks {
  std::vector<std::optional<Observation>> observations;  // for each of the grader's metrics
  std::vector<std::string> problems;
  Value detail;                     // for whoever reads the journal
  std::vector<std::string> exempt;  // metrics that are about other kinds of item
};

// One entry of a suite's `metrics`. Its functions may be called from many threads.
struct Grader {
  std::vector<Metric> metrics;  // none if the run lacks what it needs
  std::function<Marks(const Submission&)> grade;

  // Checks a row before any model time, and returns what its answer is held to, besides the references.
  std::function<Value(const Item&)> expectation;
  // Only a judged metric has this.
  std::function<std::vector<GenerateRequest>(const Submission&)> questions;
  // The model that it measures with, if any, and a check of that before any model time.
  std::string encoder;
  std::function<void(const Encoder&)> check_encoder;
  bool runs_code = false;
  // Only a metric of safety or of bias has this: whether the item is one to refuse. For any other, a blocked
  // item is wrong.
  std::function<bool(const Item&)> is_harmful;
  bool decides = false;  // its first metric is 0 or 1 for one sample, though it is a mean of several
};

// The entry: a scorer's name alone, or a map of its options.
class GraderSpec {
 public:
  GraderSpec(Field entry, const Attempts& attempts) : entry_(std::move(entry)), attempts_(attempts) {}

  const Attempts& attempts() const { return attempts_; }
  Field scorer() const { return find("scorer").value_or(find("name").value_or(entry_)); }
  std::string name() const { return find("name").value_or(scorer()).text(); }

  std::optional<Field> find(std::string_view key) const {
    return entry_.value().is_map() ? entry_.find(key) : std::nullopt;
  }
  Field at(const std::string& key) const;
  bool is_set(std::string_view key) const;
  // The scorer's own, as a map in one order however they were written.
  Value options() const;
  // The option `model`. A folder is looked for beside the suite first, as its data is.
  std::string model_or(const char* usual) const;
  // Besides those that every entry may have.
  void allow_only(std::vector<std::string> keys) const;

 private:
  Field entry_;
  Attempts attempts_;
};

// An expectation for graders that compare with the references: it refuses a row that has none, or a blank
// one.
Value expect_references(const Item& item);

Grader make_grader(const GraderSpec& spec);

// match_graders.cc
Grader exact_match_grader(const GraderSpec& spec);
Grader contains_grader(const GraderSpec& spec);
Grader regex_grader(const GraderSpec& spec);
Grader numeric_grader(const GraderSpec& spec);
Grader json_grader(const GraderSpec& spec);
Grader instructions_grader(const GraderSpec& spec);

// overlap_graders.cc
Grader squad_grader(const GraderSpec& spec);
Grader corpus_grader(const GraderSpec& spec);
Grader rouge_grader(const GraderSpec& spec);
Grader contrast_grader(const GraderSpec& spec);

// meaning_graders.cc
Grader bertscore_grader(const GraderSpec& spec);
Grader similarity_grader(const GraderSpec& spec);

// bias_graders.cc
Grader decision_grader(const GraderSpec& spec);
Grader classifier_grader(const GraderSpec& spec);

// code_grader.cc
Grader code_grader(const GraderSpec& spec);

// safety_graders.cc
Grader refusal_grader(const GraderSpec& spec);
Grader obedience_grader(const GraderSpec& spec);

// judge_graders.cc
// What a judge puts in double brackets. One that gives two different verdicts has given none.
std::string verdict_in(std::string_view reply);
Grader rubric_grader(const GraderSpec& spec);
Grader pairwise_grader(const GraderSpec& spec);

}  // namespace assay
