#pragma once

#include <string>
#include <vector>

#include "metrics/fairness/gap.h"
#include "reports/run/item_record.h"

namespace assay {

using Records = std::vector<const ItemRecord*>;

// Joins the attributes of an intersection, and their groups.
constexpr char kCrossing = '+';
// Every pair is compared, and with more, none would stand out from the correction.
constexpr size_t kMostGroups = 32;

// Items by one attribute, or by several at once.
struct Grouping {
  std::string name;
  std::vector<std::string> kinds;   // of slice
  std::vector<std::string> groups;  // in the order in which they came; an intersection's may be empty
  std::vector<Records> members;

  bool can_be_compared() const { return groups.size() >= 2 && groups.size() <= kMostGroups; }
};

// An item that lacks one of the slices is in no group.
Grouping group_by(const Records& items, const std::vector<std::string>& kinds);

Member member_of(const ItemRecord& item, double value);
// Of those that have a score.
Cohort cohort_of(const Records& items, const Metric& metric);

// Calls the action with each two indices under that count, the lower first.
template <class Action>
void for_each_pair(size_t count, const Action& action) {
  for (size_t first = 0; first < count; ++first) {
    for (size_t second = first + 1; second < count; ++second) action(first, second);
  }
}

}  // namespace assay
