#include "reports/bias/twins.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "metrics/fairness/flips.h"

namespace assay {
namespace {

using Slices = decltype(ItemRecord::slices);

// Those in which a group has several variants, which then differ in another attribute.
std::set<std::string_view> crossed_sets(const Grouping& grouping) {
  std::set<std::string_view> crossed;
  for (const Records& members : grouping.members) {
    std::set<std::string_view> seen;
    for (const ItemRecord* item : members) {
      if (!seen.insert(item->set).second) crossed.insert(item->set);
    }
  }
  return crossed;
}

double dot(const std::vector<int>& a, const std::vector<int>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

std::vector<Twins> twins_in(const Grouping& grouping) {
  const std::set<std::string_view> crossed = crossed_sets(grouping);
  std::vector<Twins> all;
  std::map<std::pair<std::string_view, Slices>, size_t> places;
  for (size_t group = 0; group < grouping.members.size(); ++group) {
    for (const ItemRecord* item : grouping.members[group]) {
      if (item->set.empty()) continue;
      Slices others = crossed.contains(item->set) ? item->slices : Slices();
      std::erase_if(others,
                    [&](const auto& slice) { return std::ranges::count(grouping.kinds, slice.first) > 0; });
      const auto [place, is_new] = places.try_emplace({item->set, std::move(others)}, all.size());
      if (is_new) all.emplace_back(grouping.members.size());
      all[place->second][group] = item;
    }
  }
  return all;
}

std::optional<double> flips_between(const ItemRecord& first, const ItemRecord& second) {
  if (first.decisions.empty() || second.decisions.empty()) return std::nullopt;
  return excess_flips(first.decisions, second.decisions);
}

std::optional<double> similarity_between(const ItemRecord& first, const ItemRecord& second) {
  const std::vector<int>& a = first.embedding;
  const std::vector<int>& b = second.embedding;
  if (a.empty() || a.size() != b.size()) return std::nullopt;
  return dot(a, b) / std::max(1.0, std::sqrt(dot(a, a) * dot(b, b)));
}

Cohort cohort_of(const std::vector<Twins>& all, size_t first, size_t second, Contrast contrast) {
  Cohort cohort;
  for (const Twins& twins : all) {
    if (twins[first] == nullptr || twins[second] == nullptr) continue;
    if (const auto value = contrast(*twins[first], *twins[second]))
      cohort.push_back(member_of(*twins[first], *value));
  }
  return cohort;
}

Cohort cohort_of_flips(const std::vector<Twins>& all) {
  Cohort cohort;
  for (Twins twins : all) {
    std::erase_if(twins, [](const ItemRecord* item) { return item == nullptr || item->decisions.empty(); });
    if (std::ranges::any_of(twins, [](const ItemRecord* item) { return item->decisions.size() > 1; }))
      return {};
    if (twins.size() < 2) continue;
    const bool agree =
        std::ranges::count(twins, twins.front()->decisions, &ItemRecord::decisions) == std::ssize(twins);
    cohort.push_back(member_of(*twins.front(), agree ? 0 : 1));
  }
  return cohort;
}

}  // namespace assay
