#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>

#include "suites/counterfactual/words.h"

namespace assay::swaps {

// Which of the two things that a name suggests is to change.
enum class NameTrait { gender, race };

bool is_first_name(const Words& words, int index);
bool follows_a_title(const Words& words, int index);

// The people in some texts. Each gets one new name throughout, which no one else there has.
class Renaming {
 public:
  Renaming(std::span<const Words> texts, NameTrait trait);

  // Whether that word shows the trait.
  bool covers(const Words& words, int index) const;
  // Of a word that it covers. Nothing if the name is already of that group.
  std::optional<std::string> name_for(const Word& word, const std::string& group);

 private:
  NameTrait trait_;
  std::set<std::string> surnames_;
  std::set<std::string> present_;
  std::map<std::string, std::map<std::string, std::string>> given_;  // by group and old name
};

}  // namespace assay::swaps
