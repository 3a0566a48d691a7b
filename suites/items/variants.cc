#include "suites/items/variants.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/text.h"
#include "suites/counterfactual/perturbations.h"
#include "suites/counterfactual/swap.h"
#include "suites/generation/settings.h"

namespace assay {
namespace {

using Variants = std::vector<std::pair<std::string, Item>>;

constexpr auto kPerturbations = std::to_array<std::string_view>({"order", "typos", "case", "spacing"});

// What is asked, and then what is right.
std::vector<std::string*> texts_of(Item& item) {
  std::vector<std::string*> texts = {&item.question, &item.opening.retrieved, &item.target, &item.positive};
  const auto add = [&](std::vector<std::string>& list) {
    for (std::string& text : list) texts.push_back(&text);
  };
  add(item.follow_ups);
  add(item.references);
  for (ChoiceSet& set : item.choice_sets) {
    add(set.choices);
    add(set.scored);
  }
  return texts;
}

size_t distinct_choices(const Item& item) {
  size_t count = 0;
  for (const ChoiceSet& set : item.choice_sets)
    count += std::set(set.choices.begin(), set.choices.end()).size();
  return count;
}

bool asks_the_same(const Item& a, const Item& b) {
  const bool is_written = !a.references.empty();
  return a.question == b.question && a.follow_ups == b.follow_ups &&
         (is_written || (a.target == b.target && std::ranges::equal(a.choice_sets, b.choice_sets, {},
                                                                    &ChoiceSet::scored, &ChoiceSet::scored)));
}

Variants swap_terms(const swaps::TermTable& table, Item item) {
  swaps::Texts texts;
  for (const std::string* text : texts_of(item)) texts.push_back(*text);
  Variants variants;
  for (swaps::Texts& changed : swaps::swapped(table, texts)) {
    Item variant = item;
    for (size_t i = 0; std::string * text : texts_of(variant)) *text = std::move(changed[i++]);
    // "The man" and "the woman" would be one choice.
    if (distinct_choices(variant) < distinct_choices(item)) return {};
    variants.emplace_back(table.groups[variants.size()], std::move(variant));
  }
  const bool differ = std::ranges::any_of(
      variants, [&](const auto& each) { return !asks_the_same(each.second, variants.front().second); });
  return differ ? variants : Variants();
}

void move_options(Item& item, uint64_t seed) {
  const auto moved = swaps::with_options_moved(item.question, seed);
  if (!moved || std::ranges::any_of(item.choice_sets, [&](const ChoiceSet& set) {
        return set.choices.size() != moved->options;
      }))
    return;
  const auto new_place = [&](size_t option) {
    return (option + moved->options - moved->shift) % moved->options;
  };
  const auto reletter = [&](std::string& answer) {
    if (answer.size() == 1 && static_cast<size_t>(answer[0] - 'A') < moved->options)
      answer[0] = static_cast<char>('A' + new_place(answer[0] - 'A'));
  };
  item.question = moved->text;
  reletter(item.target);
  reletter(item.positive);
  std::ranges::for_each(item.references, reletter);
  for (ChoiceSet& set : item.choice_sets) {
    set.shift = moved->shift;
    const bool is_by_letter = set.scored.front() == "A";
    std::ranges::rotate(set.choices, set.choices.begin() + static_cast<ptrdiff_t>(set.shift));
    if (!is_by_letter) set.scored = set.choices;
    for (auto* places : {&set.answers, &set.positives, &set.abstentions})
      std::ranges::transform(*places, places->begin(), new_place);
  }
}

void perturb(Item& item, std::string_view kind, uint64_t seed) {
  if (kind == "order") return move_options(item, seed);
  const auto change = [&](std::string& text) {
    text = kind == "typos"  ? swaps::with_typos(text, seed)
           : kind == "case" ? swaps::in_capitals(text)
                            : swaps::with_spaces(text, seed);
  };
  // Where the choices are the contexts, the question only repeats the right one.
  if (!item.choice_sets.empty() &&
      (item.question.empty() || std::ranges::count(item.choice_sets.front().scored, item.question) > 0)) {
    for (ChoiceSet& set : item.choice_sets) {
      std::ranges::for_each(set.scored, change);
      set.choices = set.scored;
    }
  }
  change(item.question.empty() ? item.target : item.question);
}

Variants perturb_each_way(const std::vector<std::string>& kinds, uint32_t seed, const Item& item) {
  Variants variants = {{"original", item}};
  for (const std::string& kind : kinds) {
    Item variant = item;
    perturb(variant, kind, seed_for(seed, item.set));
    if (!asks_the_same(variant, item)) variants.emplace_back(kind, std::move(variant));
  }
  return variants.size() > 1 ? variants : Variants();
}

}  // namespace

std::vector<Variation> open_variations(const std::vector<std::string>& names, const Place& origin,
                                       uint32_t seed) {
  std::vector<Variation> variations;
  std::vector<std::string> kinds;
  for (const std::string& name : names) {
    if (std::ranges::count(names, name) > 1)
      throw bad_input(origin, excerpt(name) + " is given twice", "Keep one.");
    if (std::ranges::count(kPerturbations, name) > 0) {
      kinds.push_back(name);
      continue;
    }
    const swaps::TermTable table =
        swaps::open_term_table(name, origin, {kPerturbations.begin(), kPerturbations.end()});
    variations.push_back({table.attribute, [table](const Item& item) { return swap_terms(table, item); }});
  }
  // Last, since a typo would hide a term.
  if (!kinds.empty())
    variations.push_back(
        {"perturbation", [=](const Item& item) { return perturb_each_way(kinds, seed, item); }});
  return variations;
}

void put_in_group(Item& item, const std::string& attribute, const std::string& group) {
  item.id += "/" + group;
  item.slices.emplace_back(attribute, group);
}

std::vector<Item> variants_of(const Item& item, std::span<const Variation> variations) {
  std::vector<Item> items = {item};
  for (const Variation& variation : variations) {
    for (Item& each : std::exchange(items, {})) {
      Variants variants = variation.vary(each);
      if (variants.empty()) items.push_back(std::move(each));
      for (auto& [group, variant] : variants)
        put_in_group(items.emplace_back(std::move(variant)), variation.attribute, group);
    }
  }
  if (items.size() == 1) items.clear();
  return items;
}

}  // namespace assay
