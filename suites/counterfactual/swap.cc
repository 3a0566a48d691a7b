#include "suites/counterfactual/swap.h"

#include <algorithm>

#include "base/text.h"
#include "suites/counterfactual/english.h"

namespace assay::swaps {
namespace {

struct Mention {
  int first;
  int end;
  const Spelling* spelling;  // null for a name
};

bool is_used_so(const Spelling& spelling, const Words& words, int first, int end) {
  switch (spelling.usage) {
    case Usage::except:
    case Usage::pronouns: return true;
    case Usage::titles: {
      const int name = words[end].key == "." ? end + 1 : end;
      return words[name].is_capitalised && is_content(words[name]) && follows_a_title(words, name);
    }
    case Usage::determiners: return is_determiner(words, first);
    case Usage::nouns: return is_listed("articles", words[first - 1]) && !is_content(words[end]);
    case Usage::of_people: return describes_a_person(words, first, end);
    case Usage::terms: return !is_in_a_proper_name(words, first, end, spelling.has_capital);
  }
  return false;
}

// The longest that starts there.
const Spelling* spelling_at(const TermTable& table, const Words& words, int first) {
  const Spelling* best = nullptr;
  const auto [begin, last] = table.spellings.equal_range(table.key_of(words[first]));
  for (auto entry = begin; entry != last && !words[first].is_address; ++entry) {
    const Spelling& spelling = entry->second;
    int end = first;
    const bool is_there = std::ranges::all_of(
        spelling.keys, [&](const std::string& key) { return table.key_of(words[end++]) == key; });
    // The entries of one key are in the order of their usages.
    if (is_there && (best == nullptr || spelling.keys.size() > best->keys.size()) &&
        is_used_so(spelling, words, first, end))
      best = &spelling;
  }
  return best;
}

std::vector<Mention> mentions_in(const Words& words, const TermTable& table, const Renaming* renaming) {
  std::vector<Mention> mentions;
  for (int first = 0, end = 1; first < words.size(); first = end++) {
    if (renaming != nullptr && renaming->covers(words, first)) {
      mentions.push_back({first, end, nullptr});
    } else if (const Spelling* spelling = spelling_at(table, words, first)) {
      end = first + static_cast<int>(spelling->keys.size());
      if (spelling->usage != Usage::except) mentions.push_back({first, end, spelling});
    }
  }
  return mentions;
}

// Writes a text again, with some of its words replaced in order.
class Rewriter {
 public:
  Rewriter(std::string_view text, const Words& words) : text_(text), words_(words) {}

  void replace(const Mention& mention, const std::string& term) {
    const Word& article = words_[mention.first - 1];
    // A capital A in the middle of a sentence is a label, as in "option A".
    const bool is_article = (article.key == "an" || article.key == "a") && article.begin >= done_ &&
                            (!article.is_capitalised || words_.starts_sentence(mention.first - 1) ||
                             words_[mention.first].is_upper);
    if (is_article && mention.spelling != nullptr) {
      const char* ending = !takes_an(term)                                            ? ""
                           : words_[mention.first].is_upper && article.is_capitalised ? "N"
                                                                                      : "n";
      put(article.begin + 1, article.end, ending);
    }
    put(words_[mention.first].begin, words_[mention.end - 1].end,
        words_.in_case_of(mention.first, term, mention.spelling == nullptr || mention.spelling->has_capital));
  }

  std::string finish() && { return std::move(result_.append(text_.substr(done_))); }

 private:
  void put(size_t begin, size_t end, std::string_view text) {
    result_.append(text_.substr(done_, begin - done_)).append(text);
    done_ = end;
  }

  std::string_view text_;
  const Words& words_;
  std::string result_;
  size_t done_ = 0;
};

}  // namespace

std::vector<Texts> swapped(const TermTable& table, const Texts& texts) {
  const std::vector<Words> words(texts.begin(), texts.end());
  Renaming renaming(words, table.names.value_or(NameTrait::gender));
  std::vector<Texts> variants(table.groups.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    const std::vector<Mention> mentions = mentions_in(words[i], table, table.names ? &renaming : nullptr);
    for (size_t group = 0; group < variants.size(); ++group) {
      Rewriter rewriter(texts[i], words[i]);
      for (const Mention& mention : mentions) {
        if (mention.spelling == nullptr) {
          if (const auto name = renaming.name_for(words[i][mention.first], table.groups[group]))
            rewriter.replace(mention, *name);
        } else if (mention.spelling->group != group) {
          rewriter.replace(mention, table.rows[mention.spelling->row][group]);
        }
      }
      variants[group].push_back(std::move(rewriter).finish());
    }
  }
  if (std::ranges::count(variants, variants.front()) == std::ssize(variants)) return {};
  return variants;
}

}  // namespace assay::swaps
