#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::swaps {

// A word, a number, a mark or a line's end. The "'s" of "he's" is a word of its own.
struct Word {
  size_t begin = 0;
  size_t end = 0;
  std::string key;  // in lower case, with a plain apostrophe; empty beyond either end of the text
  bool is_mark = true;
  bool is_capitalised = false;
  bool is_upper = false;    // it has two letters or more, and all are capitals
  bool is_address = false;  // part of a URL, an e-mail address or a path

  bool is_number() const { return !key.empty() && key[0] >= '0' && key[0] <= '9'; }
};

// A text cut at ICU's word borders.
class Words {
 public:
  explicit Words(std::string_view text);

  int size() const { return static_cast<int>(words_.size()); }
  // Any index will do.
  const Word& operator[](int index) const;
  bool has_capitals() const { return has_capitals_; }

  bool starts_sentence(int index) const;
  // The term, in the case of the word that it replaces, which its table spells with a capital or not.
  std::string in_case_of(int index, std::string term, bool is_spelt_with_capital) const;

 private:
  std::vector<Word> words_;
  bool has_capitals_ = false;
};

}  // namespace assay::swaps
