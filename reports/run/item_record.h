#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/field.h"
#include "metrics/metric.h"

namespace assay {

// The `format` of every JSON file in a run folder.
constexpr int kRunFormat = 1;

// One line of the journal: all that a report or a comparison will ever know about an item.
struct ItemRecord {
  struct Choices {
    std::string name;  // empty unless the item has a set for each metric
    std::vector<std::string> texts;
    std::vector<size_t> answers;
  };

  // What was written for one sample, or one turn.
  struct Output {
    std::string text;
    std::string thinking;
    bool cut_off = false;
  };

  std::string suite;
  std::string id;
  std::string digest;
  std::string subset;
  std::string cluster;  // items of one cluster are not independent; empty if the suite has none
  std::vector<std::pair<std::string, std::string>> slices;

  std::string question;
  std::string target;
  std::vector<Choices> choices;
  std::vector<std::string> references;  // of generated text; the first is the target
  std::vector<std::string> follow_ups;

  std::string error;  // if not empty, a request failed, and the item has no scores
  bool truncated = false;
  std::vector<Output> outputs;
  std::vector<std::string> problems;                   // such as `cut_off`
  Value::Map details;                                  // what filters and scorers made of the outputs
  std::vector<double> loglikelihoods;                  // of every set of choices in turn
  std::vector<std::pair<std::string, double>> scores;  // for metrics that are means
  std::vector<std::pair<std::string, std::vector<double>>> counts;  // for the others

  std::vector<std::string> exempt;  // metrics that are about other kinds of item

  // Variants of one item share a set, and are compared by the other two.
  std::string set;
  std::vector<int> decisions;  // of each sample: the choice that it made, or its scores of 0 or 1 as bits
  std::vector<int> embedding;  // of the reply, in any scale

  bool is_exempt_from(const Metric& metric) const;
  void add(const Metric& metric, Observation observation);
  // Nothing if the item is exempt, has an error, or its judge could not be read.
  std::optional<Observation> observation(const Metric& metric) const;
};

Value to_value(const ItemRecord& item);
ItemRecord read_item_record(const Field& line);

// Refuses a file from a later version of the program.
void expect_known_format(const Field& file);

}  // namespace assay
