#include "base/python_random.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace assay {
namespace {

// Python seeds the Mersenne Twister through its authors' `init_by_array`, which differs from the standard
// library's seeding. A seed sequence is the way to hand std::mt19937 a finished state.
struct ArraySeeding {
  using result_type = uint32_t;

  template <class Iterator>
  void generate(Iterator out, Iterator /*end*/) const {
    constexpr uint32_t kWords = std::mt19937::state_size;
    std::array<uint32_t, kWords> state{19650218};
    const auto spread = [&](uint32_t i) { return state[i - 1] ^ (state[i - 1] >> 30); };
    for (uint32_t i = 1; i < kWords; ++i) state[i] = 1812433253 * spread(i) + i;

    uint32_t i = 1;
    for (uint32_t round = 0; round < 2 * kWords - 1; ++round) {
      state[i] = round < kWords ? (state[i] ^ (spread(i) * 1664525)) + key
                                : (state[i] ^ (spread(i) * 1566083941)) - i;
      if (++i == kWords) {
        state[0] = state.back();
        i = 1;
      }
    }
    state[0] = 0x80000000;
    std::copy(state.begin(), state.end(), out);
  }

  uint32_t key;
};

}  // namespace

PythonRandom::PythonRandom(uint32_t seed) {
  ArraySeeding seeding{seed};
  engine_.seed(seeding);
}

size_t PythonRandom::below(size_t limit) {
  const auto spare_bits = 32 - std::bit_width(limit);
  while (true) {
    if (const size_t drawn = engine_() >> spare_bits; drawn < limit) return drawn;
  }
}

std::vector<size_t> PythonRandom::sample(size_t population, size_t count) {
  // Python has two methods, and picks by whether a set of `count` would be smaller than a list of all.
  size_t set_size = 21;
  if (count > 5) {
    size_t table = 1;
    while (table < 3 * count) table *= 4;
    set_size += table;
  }
  std::vector<size_t> chosen;
  if (population > set_size) {
    while (chosen.size() < count) {
      const size_t drawn = below(population);
      if (std::find(chosen.begin(), chosen.end(), drawn) == chosen.end()) chosen.push_back(drawn);
    }
    return chosen;
  }
  std::vector<size_t> pool(population);
  std::iota(pool.begin(), pool.end(), 0);
  while (chosen.size() < count) {
    size_t& drawn = pool[below(pool.size())];
    chosen.push_back(drawn);
    drawn = pool.back();
    pool.pop_back();
  }
  return chosen;
}

}  // namespace assay
