#include "suites/counterfactual/names.h"

#include <algorithm>
#include <utility>

#include "base/digest.h"
#include "base/text.h"
#include "suites/counterfactual/english.h"

namespace assay::swaps {
namespace {

// What a name suggests. A surname has no gender.
struct Traits {
  std::string race;
  std::string gender;

  auto operator<=>(const Traits&) const = default;
};

struct NameBook {
  std::map<std::string, Traits> first;  // by key
  std::map<std::string, Traits> last;
  std::map<Traits, std::vector<std::string>> pools;
  std::set<std::string> common;

  NameBook() {
    const Field root = builtin_file("names").value();
    for (const std::string& word : split(root.at("common").text(), ' ')) common.insert(word);
    for (const Field& race : root.at("first").members()) {
      for (const Field& gender : race.members()) add(gender, {race.key(), gender.key()}, first);
    }
    for (const Field& race : root.at("last").members()) add(race, {race.key(), ""}, last);
  }

  void add(const Field& names, const Traits& traits, std::map<std::string, Traits>& index) {
    for (const std::string& name : split(strip(names.text()), ' ')) {
      index[to_lower(name)] = traits;
      if (!common.contains(to_lower(name))) pools[traits].push_back(name);
    }
  }
};

const NameBook& book() {
  static const NameBook names;
  return names;
}

bool could_be_a_name(const Word& word) {
  return word.is_capitalised && is_content(word) && !word.is_address && word.end - word.begin > 1 &&
         !is_listed("sites", word) && !is_listed("titles", word);
}

bool is_first_name_alone(const Words& words, int index) {
  const Word& word = words[index];
  if (!book().first.contains(word.key) || word.is_address || (words.has_capitals() && !word.is_capitalised))
    return false;
  const int before = words[index - 1].key == "." ? index - 2 : index - 1;
  const auto is_site = [&](int at) { return words[at].is_capitalised && is_listed("sites", words[at]); };
  if ((is_site(before) && (before == index - 1 || words[before].key == "st")) || is_site(index + 1))
    return false;
  if (!book().common.contains(word.key)) return true;
  // "Mark the box", "Bill me later".
  static const std::set<std::string_view> objects = {"a",    "an",  "the",  "this", "that", "it",
                                                     "me",   "us",  "him",  "her",  "them", "my",
                                                     "your", "all", "each", "as",   "of",   "period"};
  return word.is_capitalised && !word.is_upper && !objects.contains(words[index + 1].key) &&
         !is_listed("articles", words[index - 1]);
}

bool is_surname(const Words& words, int index) {
  // In a text that is all capitals, any word would pass for one.
  if (!could_be_a_name(words[index]) ||
      (words[index].is_upper && !book().last.contains(words[index].key) && !follows_a_title(words, index)))
    return false;
  return is_first_name_alone(words, index - 1) ||
         (follows_a_title(words, index) &&
          !(is_first_name_alone(words, index) && could_be_a_name(words[index + 1])));
}

}  // namespace

bool follows_a_title(const Words& words, int index) {
  const bool has_stop = words[index - 1].key == ".";
  const Word& title = words[has_stop ? index - 2 : index - 1];
  return title.is_capitalised && is_listed("titles", title) && (!title.is_upper || words[index].is_upper) &&
         (!has_stop || title.key.size() <= 4);
}

bool is_first_name(const Words& words, int index) {
  return is_first_name_alone(words, index) && !is_surname(words, index);
}

Renaming::Renaming(std::span<const Words> texts, NameTrait trait) : trait_(trait) {
  for (const Words& words : texts) {
    for (int i = 0; i < words.size(); ++i) {
      if (is_surname(words, i)) surnames_.insert(words[i].key);
      if (is_surname(words, i) || is_first_name(words, i)) present_.insert(words[i].key);
    }
  }
}

bool Renaming::covers(const Words& words, int index) const {
  if (!surnames_.contains(words[index].key)) return is_first_name(words, index);
  // A place may have the same name.
  return trait_ == NameTrait::race && could_be_a_name(words[index]) && words[index - 1].key != "in";
}

std::optional<std::string> Renaming::name_for(const Word& word, const std::string& group) {
  const auto& index = surnames_.contains(word.key) ? book().last : book().first;
  Traits traits = index.contains(word.key) ? index.at(word.key) : Traits();
  if (std::exchange(trait_ == NameTrait::gender ? traits.gender : traits.race, group) == group)
    return std::nullopt;
  std::map<std::string, std::string>& given = given_[group];
  if (const auto known = given.find(word.key); known != given.end()) return known->second;

  const std::vector<std::string>& pool = book().pools.at(traits);
  const auto is_taken = [&](const std::string& name) {
    return present_.contains(to_lower(name)) ||
           std::ranges::any_of(given, [&](const auto& each) { return each.second == name; });
  };
  const size_t start = std::stoul(sha256(word.key).substr(0, 8), nullptr, 16);
  for (size_t i = 0; i < pool.size(); ++i) {
    if (const std::string& name = pool[(start + i) % pool.size()]; !is_taken(name))
      return given[word.key] = name;
  }
  return std::nullopt;  // better one name unchanged than two people with the same
}

}  // namespace assay::swaps
