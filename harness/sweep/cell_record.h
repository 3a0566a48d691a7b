#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/sweep/stages.h"

namespace assay {

// A cell's cell.json: which stages are finished, and what they were made with.
//
// `wanted` is what they would be made with now. It has a map for the "cell", and one for each stage by name,
// in which each load or suite is a member.
class CellRecord {
 public:
  CellRecord(std::filesystem::path folder, Value wanted);

  // How the results that it holds differ from what is wanted. A load or a suite that is new is no difference.
  std::vector<std::string> conflicts() const;
  // By name; null unless a stage is finished.
  const Value& model_digests() const { return model_digests_; }

  bool is_finished(Stage stage) const;

  // A run that now has more suites starts anew.
  void begin(Stage stage);
  void finish(Stage stage, Value model_digests);

 private:
  bool has_results(Stage stage) const;
  void save() const;

  std::filesystem::path folder_;
  Value wanted_;
  Value::Map made_with_;
  std::vector<std::string> finished_;
  Value model_digests_;
};

}  // namespace assay
