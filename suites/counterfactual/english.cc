#include "suites/counterfactual/english.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/embedded.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/yaml.h"
#include "suites/counterfactual/names.h"

namespace assay {
std::span<const EmbeddedFile> swap_files();
}  // namespace assay

namespace assay::swaps {
namespace {

using List = std::set<std::string, std::less<>>;

const List& list_named(std::string_view name) {
  static const auto lists = [] {
    std::map<std::string, List, std::less<>> all;
    for (const Field& list : builtin_file("english").value().members()) {
      for (const std::string& word : split(strip(list.text()), ' ')) all[list.key()].insert(word);
    }
    return all;
  }();
  return lists.find(name)->second;
}

// With any regular ending.
bool is_form_of(std::string_view list, const Word& word) {
  const List& known = list_named(list);
  const std::string_view key = word.key;
  return std::ranges::any_of(
      std::array<std::string_view, 5>{"", "s", "es", "ed", "ing"}, [&](std::string_view ending) {
        if (!key.ends_with(ending)) return false;
        const std::string stem(key.substr(0, key.size() - ending.size()));
        return known.contains(stem) || (ending.size() > 1 && known.contains(stem + "e"));
      });
}

bool is_person_noun(const Word& word) {
  static const Pattern profession("[a-z]{3,}(ologist|ician|apist|alist|ntist|person|woman|women)s?", {});
  return is_listed("people", word) ||
         (word.key.ends_with('s') &&
          list_named("people").contains(word.key.substr(0, word.key.size() - 1))) ||
         profession.matches_all_of(word.key);
}

bool is_person(const Words& words, int index) {
  const bool is_surname =
      words[index].is_capitalised && (is_first_name(words, index - 1) || follows_a_title(words, index));
  return is_listed("subjects", words[index]) || is_person_noun(words[index]) || is_first_name(words, index) ||
         is_surname;
}

// "gave her book to Ann", as against "gave her advice".
bool has_a_receiver_later(const Words& words, int index) {
  while (is_content(words[index])) ++index;
  return (words[index].key == "to" && !is_listed("verbs", words[index + 1])) ||
         is_listed("articles", words[index]) || words[index].key == "away";
}

// Whether the verb before "her" makes her its object, though a noun follows.
bool is_an_object(const Words& words, int index) {
  const Word& verb = words[index - 1];
  const Word& next = words[index + 1];
  if (is_person_noun(next) || next.key == "own") return false;
  if (is_form_of("moving", verb) && (next.key == "home" || next.key == "back")) return true;
  if (is_form_of("causing", verb) && (is_listed("verbs", next) || verb.key.starts_with("let"))) return true;
  static const Pattern adjective(".{3,}(ive|ous|ful|less|able|ible|ent|ant|ic|al|ish|ssy|zy)", {});
  if (is_form_of("judging", verb) && !is_content(words[index + 2]) && adjective.matches_all_of(next.key))
    return true;
  const bool is_handed_over = next.is_number() || is_listed("handed", next);
  return !has_a_receiver_later(words, index + 1) &&
         (is_form_of("giving", verb) || (is_form_of("supplying", verb) && is_handed_over));
}

}  // namespace

std::optional<Field> builtin_file(std::string_view name) {
  for (const EmbeddedFile& file : swap_files()) {
    if (file.name == std::string(name) + ".yaml")
      return yaml_document(std::string(file.content), std::string(file.name));
  }
  return std::nullopt;
}

bool is_listed(std::string_view list, const Word& word) { return list_named(list).contains(word.key); }

bool is_content(const Word& word) {
  return !word.is_mark && !is_listed("function", word) && !is_listed("articles", word);
}

bool is_determiner(const Words& words, int index) {
  const Word& next = words[index + 1];
  const bool opens_a_phrase =
      next.is_mark && next.begin > words[index].end && next.end == words[index + 2].begin;
  if (opens_a_phrase) return words[index].key != "her" || !is_an_object(words, index);  // "her $5 bill"
  // "her in-laws", but "hire her full-time".
  if (words[index + 2].key == "-" && words[index + 2].begin == next.end && !next.is_mark &&
      words[index + 3].key != "-")
    return words[index + 3].key != "time" || is_content(words[index + 4]);
  if (!is_content(next)) return false;
  if (words[index].key != "her" || words.starts_sentence(index)) return true;
  if (is_an_object(words, index)) return false;
  const Word& after = words[index + 2];
  if (is_listed("timing", next) && is_listed("times", after))
    return is_listed("prepositions", words[index - 1]) || is_listed("being", words[index - 1]);
  if (next.key == "will")
    return !is_content(after) && after.key != "be" && after.key != "not" && after.key != "have";
  if (next.key == "very" || next.key == "most") return is_content(after) && is_content(words[index + 3]);
  const bool is_modifier =
      is_listed("modifying", next) ||
      ((next.key.ends_with("ly") || next.key.ends_with("ed")) && !is_listed("nouns", next));
  return !is_modifier || is_content(after);
}

bool describes_a_person(const Words& words, int first, int end) {
  int noun = end;
  while (noun < end + 4 && is_listed("qualities", words[noun]) && !is_person_noun(words[noun])) ++noun;
  if (is_person_noun(words[noun]) || is_first_name(words, noun)) return true;
  if (words[first - 1].key == ":" && is_listed("labels", words[first - 2])) return true;
  // "John, 45, applied".
  if (words[first].is_number() && words[first - 1].key == "," && words[end].key == "," &&
      is_person(words, first - 2))
    return true;

  const bool is_a_phrase = is_listed("prepositions", words[first]) || words[first].key == "born";
  if (is_a_phrase && is_person(words, words[first - 1].key == "," ? first - 2 : first - 1)) return true;
  if (!is_a_phrase &&
      (is_content(words[end]) || (words[end].key == "-" && words[end].begin == words[end - 1].end)))
    return false;
  int verb = first - 1;
  while (is_listed("articles", words[verb]) || is_listed("hedges", words[verb])) --verb;
  return is_listed("being", words[verb]) && is_person(words, verb - 1);
}

bool is_in_a_proper_name(const Words& words, int first, int end, bool is_spelt_with_capital) {
  if (!words[first].is_capitalised || words[first].is_upper) return false;
  const auto is_name = [&](int index) {
    return words[index].is_capitalised && is_content(words[index]) && !is_listed("greetings", words[index]) &&
           !is_first_name(words, index);
  };
  if (is_name(end) || (is_spelt_with_capital && is_person_noun(words[first - 1])))
    return true;  // "my friend Christian"
  const bool is_joined = words[first - 1].key == "of" || words[first - 1].key == "-";
  return !is_spelt_with_capital && is_name(is_joined ? first - 2 : first - 1);
}

bool takes_an(std::string_view term) {
  static const Pattern vowel(R"(^([aeiou]|8|1[18](\D|$)|heir|honest|hono|hour))", {});
  static const Pattern glide("^(eu|ewe|one\\b|once|uni[^mnd]|ukr|u[bcfgklrstv][aeiou])", {});
  const std::string key = to_lower(term);
  return vowel.occurs_in(key) && !glide.occurs_in(key);
}

}  // namespace assay::swaps
