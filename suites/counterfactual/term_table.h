#pragma once

#include <map>
#include <optional>

#include "base/field.h"
#include "suites/counterfactual/names.h"

namespace assay::swaps {

// When a row's terms count. Of two rows that have one word, the earlier kind that holds is taken.
enum class Usage {
  except,       // a phrase to leave alone
  titles,       // before a name
  determiners,  // before a noun, as in "her book"
  pronouns,     // anywhere
  nouns,        // after an article, with no noun to follow
  of_people,    // where they describe a person
  terms,        // anywhere but in a proper name
};

// A row's term as it may be found.
struct Spelling {
  std::vector<std::string> keys;
  Usage usage;
  size_t row;
  std::optional<size_t> group;  // none if it is to change for every group
  bool has_capital;
};

// The words by which an attribute shows: a row has one term for each group.
struct TermTable {
  std::string attribute;
  std::vector<std::string> groups;
  std::vector<std::vector<std::string>> rows;
  std::optional<NameTrait> names;
  // A number in a term stands for any in this range.
  std::optional<std::pair<int64_t, int64_t>> any_number;
  std::multimap<std::string, Spelling> spellings;  // by their first key

  std::string key_of(const Word& word) const;
};

std::vector<std::string> builtin_attributes();

// A built-in attribute, a YAML file, or a data file with a column for each group. `others` are further names
// that the caller knows.
TermTable open_term_table(const std::string& name, const Place& origin,
                          const std::vector<std::string>& others = {});

}  // namespace assay::swaps
