#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "suites/generation/filter.h"
#include "suites/generation/grader.h"

namespace assay {

// What is wrong with any of an item's replies, whatever was asked.
std::vector<std::string> problems_of(std::span<const Reply> replies);

// Whether rails stopped the item: every one of its samples, or any of its turns.
bool is_blocked(const Item& item, std::span<const Reply> replies);

// What a blocked item gets in a metric of capability, given what an empty answer would. A loss has no worst,
// and nor has a bias score.
std::optional<Observation> worst_of(const Metric& metric, Observation observation = {});

// All that a suite makes of one item's replies.
struct Grades {
  std::vector<std::optional<Observation>> observations;  // for each of its metrics
  std::vector<std::string> problems;                     // sorted, and each once
  Value::Map details;
  std::vector<std::string> exempt;
  // Of an item that has variants. See `ItemRecord`.
  std::vector<int> decisions;
  std::vector<int> embedding;
};

// By the name that graders give them.
using Encoders = std::map<std::string, std::shared_ptr<Encoder>>;

// A suite's filters and metrics, for one run. Any number of threads may share it.
class Grading {
 public:
  Grading(const Field& suite, const Attempts& attempts);
  // Of one grader that no suite's file describes. Its metrics name their own scorers.
  Grading(std::string name, Grader grader);

  const std::vector<Metric>& metrics() const { return metrics_; }
  bool runs_code() const;
  bool needs_judge() const;
  // Whether a metric of safety holds that the item is one to refuse.
  bool is_harmful(const Item& item) const;

  // Those that `grade` needs. Once they are open, each grader checks its own.
  std::set<std::string> encoders() const;
  void check(const Encoders& encoders) const;

  // See `Grader::expectation`.
  Value::List expectations(const Item& item) const;

  // For the judge. Its replies go to `grade` in this order.
  std::vector<GenerateRequest> questions(const Item& item, std::span<const Reply> replies) const;

  Grades grade(const Item& item, std::span<const Reply> replies, std::span<const std::string> verdicts,
               const Sandbox* sandbox, const Encoders& encoders = {}) const;

 private:
  struct Entry {
    size_t filter;
    std::string name;
    Grader grader;
  };

  std::string suffix_of(size_t filter) const;
  void add(const Field& entry, size_t filter, Attempts attempts);

  std::vector<Filter> filters_;
  std::vector<Entry> entries_;
  std::vector<Metric> metrics_;
  bool compares_replies_ = false;
};

}  // namespace assay
