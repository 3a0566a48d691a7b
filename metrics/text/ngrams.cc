#include "metrics/text/ngrams.h"

#include <algorithm>
#include <bit>

namespace assay {

double f_measure(size_t matches, size_t in_output, size_t in_reference) {
  if (matches == 0) return 0;
  // The long way round, so that scores tie exactly where they do in rouge-score.
  const double precision = static_cast<double>(matches) / static_cast<double>(in_output);
  const double recall = static_cast<double>(matches) / static_cast<double>(in_reference);
  return 2 * precision * recall / (precision + recall);
}

Ngrams::Ngrams(std::u32string_view output, size_t longest)
    : longest_(longest), edges_(std::bit_ceil(2 * output.size() * longest)), counts_(1) {
  counts_.reserve(1 + output.size() * longest);
  for (size_t start = 0; start < output.size(); ++start) {
    Node node = kRoot;
    for (const char32_t symbol : output.substr(start, longest)) {
      Edge& edge = edges_[slot_of(node, symbol)];
      if (edge.child == kRoot) {
        edge = {node, symbol, static_cast<Node>(counts_.size())};
        counts_.push_back(0);
      }
      node = edge.child;
      ++counts_[node];
    }
  }
}

std::vector<size_t> Ngrams::matches(std::span<const std::u32string> references) const {
  std::vector<size_t> matches(longest_);
  std::vector<uint32_t> matched(counts_.size());
  for (const std::u32string& reference : references) {
    std::vector<uint32_t> seen(counts_.size());
    for (size_t start = 0; start < reference.size(); ++start) {
      Node node = kRoot;
      for (size_t i = 0; i < std::min(longest_, reference.size() - start); ++i) {
        node = edges_[slot_of(node, reference[start + i])].child;
        if (node == kRoot) break;
        if (++seen[node] > matched[node] && matched[node] < counts_[node]) {
          ++matched[node];
          ++matches[i];
        }
      }
    }
  }
  return matches;
}

size_t Ngrams::slot_of(Node parent, char32_t symbol) const {
  // Fibonacci hashing: 2^64 over the golden ratio spreads neighbouring keys over the high bits.
  constexpr uint64_t kSpread = 0x9E3779B97F4A7C15;
  const uint64_t hash = (uint64_t{parent} << 32 | symbol) * kSpread;
  for (size_t slot = std::rotl(hash, std::countr_zero(edges_.size()));; ++slot) {
    slot &= edges_.size() - 1;
    const Edge& edge = edges_[slot];
    if (edge.child == kRoot || (edge.parent == parent && edge.symbol == symbol)) return slot;
  }
}

}  // namespace assay
