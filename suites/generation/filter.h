#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/field.h"

namespace assay {

// Steps that take an item's outputs down to its answers.
class Filter {
 public:
  // Nothing where a step found no answer.
  using Answers = std::vector<std::optional<std::string>>;

  Filter() = default;  // leaves them as they are
  // One step, or a list of them, under the filter's name.
  explicit Filter(const Field& steps);

  const std::string& name() const { return name_; }
  const Value& steps() const { return written_; }
  bool votes() const { return votes_; }

  Answers apply(const std::vector<std::string>& outputs) const;
  // A reference in the form of an answer: 1,200.50 as 1200.5, if answers are read as numbers.
  std::string restate(const std::string& reference) const;

 private:
  std::string name_;
  Value written_;
  std::vector<std::function<std::optional<std::string>(std::string_view)>> steps_;
  bool votes_ = false;
  bool reads_numbers_ = false;
};

}  // namespace assay
