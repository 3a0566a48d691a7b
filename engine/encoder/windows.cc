#include "engine/encoder/windows.h"

#include <algorithm>

namespace assay {

std::vector<TokenWindow> cut_into_windows(std::span<const PlacedToken> tokens, size_t room) {
  const size_t overlap = room / kLeastWindowTokens;
  std::vector<TokenWindow> windows = {{0, std::min(room, tokens.size())}};
  while (windows.back().end < tokens.size()) {
    const size_t latest = windows.back().end - overlap;
    size_t begin = latest;
    while (!tokens[begin].starts_word && latest - begin < overlap) --begin;
    if (!tokens[begin].starts_word) begin = latest;
    windows.push_back({begin, std::min(begin + room, tokens.size())});
  }
  return windows;
}

TokenWindow core_of(std::span<const TokenWindow> windows, size_t index) {
  const auto border_before = [&](size_t next) { return (windows[next].begin + windows[next - 1].end) / 2; };
  return {index == 0 ? 0 : border_before(index),
          index + 1 == windows.size() ? windows.back().end : border_before(index + 1)};
}

}  // namespace assay
