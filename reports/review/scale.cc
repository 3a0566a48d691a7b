#include "reports/review/scale.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"

namespace assay {
namespace {

constexpr size_t kMostLevels = 101;

// Nothing unless it is such as "1-5" or "-2-2".
std::vector<std::string> numbers_in(std::string_view range) {
  const size_t dash = range.find('-', 1);
  if (dash == std::string_view::npos) return {};
  const auto low = parse_integer(strip(range.substr(0, dash)));
  const auto high = parse_integer(strip(range.substr(dash + 1)));
  std::vector<std::string> numbers;
  for (int64_t number = low.value_or(0); low && number < high && numbers.size() <= kMostLevels; ++number)
    numbers.push_back(std::to_string(number));
  if (high) numbers.push_back(std::to_string(*high));
  return numbers;
}

}  // namespace

RatingScale::RatingScale(const std::vector<std::string>& words, const Place& place)
    : labels_(words.size() == 1 ? numbers_in(words.front()) : words) {
  std::set<std::string> distinct;
  for (const std::string& label : labels_) distinct.insert(to_lower(label));
  if (levels() < 2 || levels() > kMostLevels || distinct.size() < levels() || distinct.contains(""))
    throw bad_input(place, excerpt(join(words, ",")) + " is no scale of 2 to 101 levels",
                    "Write a range such as 1-5, or labels from worst to best such as no,yes.");
  first_number_ = parse_integer(labels_.front());
  for (size_t level = 0; first_number_ && level < levels(); ++level) {
    if (parse_integer(labels_[level]) != *first_number_ + static_cast<int64_t>(level))
      throw bad_input(place, "the numbers of a scale must rise in steps of 1", "Write a range such as 1-5.");
  }
}

std::string RatingScale::hint() const {
  return first_number_ ? labels_.front() + "-" + labels_.back() : join(labels_, "/");
}

std::optional<size_t> RatingScale::level_of(std::string_view cell) const {
  std::string written = to_lower(strip(cell));
  if (first_number_) {
    std::ranges::replace(written, ',', '.');
    const double level = parse_real(written).value_or(NAN) - static_cast<double>(*first_number_);
    const bool is_one = level == std::floor(level) && level >= 0 && level < static_cast<double>(levels());
    return is_one ? std::optional(static_cast<size_t>(level)) : std::nullopt;
  }
  std::vector<size_t> by_initial;
  for (size_t level = 0; level < levels(); ++level) {
    const std::string label = to_lower(labels_[level]);
    if (label == written) return level;
    if (written.size() == 1 && label.starts_with(written)) by_initial.push_back(level);
  }
  return by_initial.size() == 1 ? std::optional(by_initial.front()) : std::nullopt;
}

Interval RatingScale::range() const {
  const auto low = static_cast<double>(first_number_.value_or(0));
  return {low, first_number_ ? low + static_cast<double>(levels() - 1) : 1};
}

double RatingScale::score_of(double level) const {
  return range().low + level * (range().high - range().low) / static_cast<double>(levels() - 1);
}

}  // namespace assay
