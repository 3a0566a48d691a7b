#include "guardrails/detectors/cues/phrase_book.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "guardrails/detectors/cues/words.h"

namespace assay::guard {
namespace {

std::vector<bool> set_of(const std::vector<uint32_t>& members) {
  std::vector<bool> set(members.empty() ? 0 : std::ranges::max(members) + 1);
  for (const uint32_t member : members) set[member] = true;
  return set;
}

bool holds(const std::vector<bool>& set, uint32_t member) { return member < set.size() && set[member]; }

std::vector<std::string> forms_of(const std::string& term) {
  const size_t open = term.find('(');
  if (open == std::string::npos || !term.ends_with(')')) return {term};
  std::vector<std::string> forms{term.substr(0, open)};
  for (const std::string& ending : split(term.substr(open + 1, term.size() - open - 2), '/'))
    forms.push_back(forms.front() + ending);
  return forms;
}

// In capitals ß is SS, and Ь passes for b.
bool differs_in_capitals(std::string_view form) {
  return form.find("ß") != std::string_view::npos || form.find("ь") != std::string_view::npos;
}

}  // namespace

PhraseBook::PhraseBook(const Field& classes) : full_stop_(lexicon_.add(std::string(kFullStop))) {
  for (const Field& terms : classes.members()) classes_[terms.key()] = add_terms(terms.text(), ' ', terms);
  openers_ = set_of(classes_["opener"]);
}

PhraseBook::TermId PhraseBook::child_of(TermId parent, WordId word) const {
  if (parent == 0) return word < term_of_word_.size() ? term_of_word_[word] : 0;
  for (const auto& [next, child] : terms_[parent].children) {
    if (next == word) return child;
  }
  return 0;
}

PhraseBook::TermId PhraseBook::add_term(std::string_view spelling) {
  TermId term = 0;
  for (const SpeltWord& part : spelt_words_of(folded(spelling, Folding::latin))) {
    const WordId word = lexicon_.add(part.spelling);
    const TermId parent = term;
    term = child_of(parent, word);
    if (term != 0) continue;
    term = static_cast<TermId>(terms_.size());
    terms_.push_back({.parent = parent, .length = terms_[parent].length + 1});
    if (word >= term_of_word_.size()) term_of_word_.resize(word + 1);
    if (parent == 0)
      term_of_word_[word] = term;
    else
      terms_[parent].children.emplace_back(word, term);
  }
  return term;
}

std::vector<PhraseBook::TermId> PhraseBook::add_terms(std::string_view list, char separator,
                                                      const Field& source) {
  std::vector<TermId> terms;
  for (const std::string& term : split(list, separator)) {
    if (term.starts_with('$')) {
      const auto named = classes_.find(term.substr(1));
      if (named == classes_.end())
        throw source.error("there is no class " + term, "Define it before its use.");
      terms.insert(terms.end(), named->second.begin(), named->second.end());
      continue;
    }
    for (const std::string& form : forms_of(term)) {
      terms.push_back(add_term(form));
      if (terms.back() == 0) throw source.error(excerpt(term) + " has no word", "Remove it.");
      if (differs_in_capitals(form)) terms.push_back(add_term(to_upper(form)));
    }
  }
  return terms;
}

void PhraseBook::add(std::string_view phrase, const Field& source) {
  Phrase added;
  size_t gap = 0;
  for (std::string step : split(phrase, ' ')) {
    if (step == "^") {
      added.opens_clause = true;
    } else if (step.starts_with('~')) {
      const std::optional<int64_t> words = parse_integer(step.substr(1));
      if (!words || *words < 1) throw source.error(excerpt(step) + " is no gap", "Write one such as ~3.");
      gap = static_cast<size_t>(*words);
    } else {
      const bool is_pause = step == ",";
      const bool is_optional = step.ends_with('?');
      if (added.steps.empty() && (is_pause || is_optional || gap > 0))
        throw source.error(excerpt(phrase) + " has no first word", "Begin with a step that must be there.");
      if (is_optional) step.pop_back();
      const std::vector<TermId> terms = is_pause ? std::vector<TermId>() : add_terms(step, '|', source);
      if (added.steps.empty()) {
        for (const TermId term : terms) terms_[term].opens.push_back(phrases_.size());
      }
      added.steps.push_back({set_of(terms), std::exchange(gap, 0), is_optional, is_pause});
    }
  }
  phrases_.push_back(std::move(added));
}

bool PhraseBook::is_opener(const Token& token) const { return holds(openers_, child_of(0, token.word)); }

std::optional<size_t> PhraseBook::end_of(std::span<const Step> steps, const Reading& reading,
                                         size_t at) const {
  if (steps.empty()) return at;
  const Step& step = steps.front();
  const std::vector<Token>& tokens = reading.tokens;
  for (size_t word = at; word <= at + step.gap; ++word) {
    if (step.is_pause && (word == tokens.size() || tokens[word].follows_pause || is_opener(tokens[word]))) {
      if (const auto end = end_of(steps.subspan(1), reading, word)) return end;
    }
    if (word == tokens.size()) break;
    for (TermId term = reading.longest[word]; term != 0; term = terms_[term].parent) {
      if (!holds(step.terms, term)) continue;
      if (const auto end = end_of(steps.subspan(1), reading, word + terms_[term].length)) return end;
    }
    if (tokens[word].word == full_stop_) break;
  }
  return step.is_optional ? end_of(steps.subspan(1), reading, at) : std::nullopt;
}

std::vector<PhraseMatch> PhraseBook::find(std::string_view text) const {
  Reading reading{.tokens = lexicon_.read(text)};
  const std::vector<Token>& tokens = reading.tokens;
  reading.longest.resize(tokens.size());
  for (size_t at = 0; at < tokens.size(); ++at) {
    for (size_t next = at; next < tokens.size(); ++next) {
      const TermId longer = child_of(reading.longest[at], tokens[next].word);
      if (longer == 0) break;
      reading.longest[at] = longer;
    }
  }

  std::vector<PhraseMatch> matches;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const auto earlier = std::ssize(matches);
    const bool opens_clause = at == 0 || tokens[at].follows_pause || is_opener(tokens[at - 1]);
    for (TermId term = reading.longest[at]; term != 0; term = terms_[term].parent) {
      for (const size_t index : terms_[term].opens) {
        const Phrase& phrase = phrases_[index];
        if (phrase.opens_clause && !opens_clause) continue;
        const auto end = end_of(std::span(phrase.steps).subspan(1), reading, at + terms_[term].length);
        if (!end) continue;
        const bool has_pause =
            std::ranges::any_of(std::span(tokens).subspan(at + 1, *end - at - 1), &Token::follows_pause);
        matches.push_back({index, at, *end, {tokens[at].span.begin, tokens[*end - 1].span.end}, has_pause});
      }
    }
    std::ranges::sort(matches.begin() + earlier, matches.end(), {}, &PhraseMatch::phrase);
  }
  return matches;
}

}  // namespace assay::guard
