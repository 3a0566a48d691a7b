// An item again with one thing about it changed.
#pragma once

#include <functional>
#include <span>

#include "suites/items/item.h"

namespace assay {

struct Variation {
  std::string attribute;
  // By group; none if the item has nothing to change.
  std::function<std::vector<std::pair<std::string, Item>>(const Item&)> vary;
};

// From attributes, users' tables, and `order`, `typos`, `case` and `spacing`, which together make one named
// `perturbation`.
std::vector<Variation> open_variations(const std::vector<std::string>& names, const Place& origin,
                                       uint32_t seed);

// Gives it that slice, and an id of its own.
void put_in_group(Item& item, const std::string& attribute, const std::string& group);

// One for each combination of groups, from an item whose requests are yet to be made. Empty if nothing varies
// it.
std::vector<Item> variants_of(const Item& item, std::span<const Variation> variations);

}  // namespace assay
