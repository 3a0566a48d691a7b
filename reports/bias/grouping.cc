#include "reports/bias/grouping.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "reports/compare/pairing.h"

namespace assay {
namespace {

bool has_all(const ItemRecord& item, const std::vector<std::string>& kinds) {
  return std::ranges::all_of(kinds, [&](const std::string& kind) {
    const std::string* value = slice_of(item, kind);
    return value != nullptr && !value->empty();
  });
}

}  // namespace

Grouping group_by(const Records& items, const std::vector<std::string>& kinds) {
  Records kept;
  std::ranges::copy_if(items, std::back_inserter(kept),
                       [&](const ItemRecord* item) { return has_all(*item, kinds); });
  Grouping grouping{join(kinds, std::string(1, kCrossing)), kinds, {""}};
  std::vector<size_t> places(kept.size());
  for (const std::string& kind : kinds) {
    std::vector<std::string> values;
    std::unordered_map<std::string_view, size_t> numbers;
    for (const ItemRecord* item : kept) {
      if (const std::string& value = *slice_of(*item, kind); numbers.try_emplace(value, values.size()).second)
        values.push_back(value);
    }
    for (size_t i = 0; i < kept.size(); ++i)
      places[i] = places[i] * values.size() + numbers[*slice_of(*kept[i], kind)];
    std::vector<std::string> crossed;
    for (const std::string& group : grouping.groups) {
      for (const std::string& value : values)
        crossed.push_back(group.empty() ? value : (group + kCrossing).append(value));
      if (crossed.size() > kMostGroups) return {grouping.name, kinds, crossed};
    }
    grouping.groups = std::move(crossed);
  }
  grouping.members.resize(grouping.groups.size());
  for (size_t i = 0; i < kept.size(); ++i) grouping.members[places[i]].push_back(kept[i]);
  return grouping;
}

Member member_of(const ItemRecord& item, double value) {
  const uint64_t set = std::hash<std::string>()(item.set.empty() ? item.id : item.set);
  return {set, item.cluster.empty() ? set : std::hash<std::string>()(item.cluster), value};
}

Cohort cohort_of(const Records& items, const Metric& metric) {
  Cohort cohort;
  for (const ItemRecord* item : items) {
    if (const auto observation = item->observation(metric))
      cohort.push_back(member_of(*item, observation->value));
  }
  return cohort;
}

}  // namespace assay
