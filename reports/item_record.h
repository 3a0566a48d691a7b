#pragma once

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

  std::string suite;
  std::string id;
  std::string digest;
  std::string subset;
  std::vector<std::pair<std::string, std::string>> slices;

  std::string question;
  std::string target;
  std::vector<Choices> choices;

  bool truncated = false;
  std::vector<double> loglikelihoods;                       // of every set of choices in turn
  std::vector<std::pair<std::string, double>> scores;       // for metrics that are means
  std::vector<std::pair<std::string, Observation>> counts;  // for the others

  // Throws if the item has nothing for that metric.
  Observation observation(const std::string& metric) const;
};

Value to_value(const ItemRecord& item);
ItemRecord read_item_record(const Field& line);

// Refuses a file from a later version of the program.
void expect_known_format(const Field& file);

}  // namespace assay
