#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "metrics/metric.h"

namespace assay {

// What a rater may write. A level is a place among the labels.
class RatingScale {
 public:
  // From one range of whole numbers, such as "1-5", or from labels, worst first.
  RatingScale(const std::vector<std::string>& words, const Place& place);
  // Which of two outputs is better.
  static RatingScale of_preference() { return {{"A", "tie", "B"}, {}}; }

  const std::vector<std::string>& labels() const { return labels_; }
  size_t levels() const { return labels_.size(); }
  // "1-5" or "no/yes".
  std::string hint() const;

  // In any case, and as a spreadsheet writes numbers. A label may be cut to its first letter.
  std::optional<size_t> level_of(std::string_view cell) const;

  // Numbers score themselves, and labels lie evenly from 0 to 1.
  Interval range() const;
  double score_of(double level) const;

 private:
  std::vector<std::string> labels_;
  std::optional<int64_t> first_number_;
};

}  // namespace assay
