#include "suites/items/shots.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/python_random.h"

namespace assay {

ShotPicker::ShotPicker(const ShotPolicy& policy, const Table& pool, uint32_t seed)
    : policy_(policy), pool_(pool), random_(std::make_unique<PythonRandom>(seed)) {}

ShotPicker::~ShotPicker() = default;

std::vector<size_t> ShotPicker::pick(const Value& item) {
  if (policy_.count == 0) return {};
  const size_t population = pool_.rows.size();
  const auto is_item = [&](size_t row) { return pool_.rows[row].fields == item; };

  std::vector<size_t> shots;
  if (policy_.random) {
    shots = random_->sample(population, std::min(population, policy_.count + (policy_.draw_spare ? 1 : 0)));
    std::erase_if(shots, is_item);
  }
  for (size_t row = 0; row < population && shots.size() < policy_.count; ++row) {
    if (!is_item(row) && std::ranges::count(shots, row) == 0) shots.push_back(row);
  }
  if (shots.size() < policy_.count) {
    throw bad_input(
        {pool_.file},
        fmt::format("{} shots were asked for, but it has rows for {}", policy_.count, shots.size()),
        fmt::format("Use --shots {} or fewer.", shots.size()));
  }
  shots.resize(policy_.count);
  return shots;
}

}  // namespace assay
