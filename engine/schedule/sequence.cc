#include "engine/schedule/sequence.h"

#include <algorithm>
#include <utility>

namespace assay {

void Sequence::place_probes(std::span<const Token> targets) {
  unplanned = unanswered = targets.size();
  const int32_t first = leaf->end_position() - static_cast<int32_t>(targets.size());
  const auto by_position = [](const Probe& a, const Probe& b) { return a.position < b.position; };
  for (PrefixNode* node = leaf; node->end_position() > first; node = node->parent) {
    std::vector<Probe>& probes = node->probes;
    const auto earlier = std::ssize(probes);
    for (int32_t position = std::max(first, node->first_position); position < node->end_position();
         ++position) {
      probes.push_back({position, targets[position - first], this});
    }
    std::inplace_merge(probes.begin(), probes.begin() + earlier, probes.end(), by_position);
  }
}

void Sequence::remove_probes() {
  for (PrefixNode* node = leaf; unplanned > 0; node = node->parent)
    unplanned -= std::erase_if(node->probes, [&](const Probe& probe) { return probe.sequence == this; });
}

std::vector<Sequence*> depth_first(std::list<Sequence>& sequences) {
  std::vector<std::pair<std::vector<uint64_t>, Sequence*>> routes;
  for (Sequence& sequence : sequences) {
    auto& route = routes.emplace_back(std::vector<uint64_t>(), &sequence).first;
    for (const PrefixNode* node : PrefixTree::path_to(sequence.leaf)) route.push_back(node->arrival);
  }
  std::stable_sort(routes.begin(), routes.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<Sequence*> order(routes.size());
  for (size_t i = 0; i < routes.size(); ++i) order[i] = routes[i].second;
  return order;
}

}  // namespace assay
