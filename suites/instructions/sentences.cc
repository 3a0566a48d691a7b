#include "suites/instructions/sentences.h"

#include <string>
#include <vector>

#include "base/text.h"
#include "suites/instructions/pattern.h"
#include "suites/instructions/words.h"

namespace assay::instructions {
namespace {

// Punkt learnt from news, and so takes "e.g.", "i.e." and "etc." for the ends of sentences.
bool is_abbreviation(std::string_view stem) {
  static const Pattern abbreviation(
      R"((?i)(?:^|-)(?:mr|mrs|ms|dr|prof|jr|sr|st|gen|col|lt|maj|sen|rep|inc|corp|co|ltd|bros|ave|ft|vs|)"
      R"(jan|feb|aug|sep|sept|oct|nov|dec|ph\.d|[ap]\.m|u\.[kns]|u\.s\.a|d\.c)$)");
  return abbreviation.occurs_in(stem);
}

// Common first words of a sentence, which are unlikely to be names.
bool opens_sentence(std::string_view word) {
  static const Pattern opener(
      R"(^(?:The|This|That|These|Those|There|It|I|He|She|We|They|You|His|Her|Its|Our|Their|In|If|When|While|)"
      R"(Since|Although|Despite|But|And|Yet|So|Thus|However|Instead|Meanwhile|Moreover|Many|Most|Some)\b)");
  return opener.occurs_in(word);
}

// Whether the full stop after `stem` ends a sentence. `next` is the text up to the following space.
bool is_final_stop(std::string_view stem, std::string_view next, bool starts_line) {
  static const Pattern number(R"(^-?[.,]?\d(?:\d|[,.-])*$)");
  static const Pattern initial(R"(^\pL$)");
  static const Pattern continuation(R"(^[\p{Ll};:,.!?])");
  static const Pattern capitalized(R"(^\p{Lu})");
  if (initial.occurs_in(stem)) {
    // At the start of a line it labels a list's item; elsewhere it is likely part of a name.
    if (!starts_line && is_upper_case(stem) && capitalized.occurs_in(next)) return opens_sentence(next);
    return !continuation.occurs_in(next);
  }
  if (stem.ends_with('.') || is_abbreviation(stem)) return opens_sentence(next);
  return !number.occurs_in(stem) || !continuation.occurs_in(next);
}

// Where a sentence ends in `word`, a run of text without spaces; 0 if none does.
size_t find_sentence_end(std::string_view word, std::string_view next_word, bool starts_line) {
  static const Pattern parting(R"(^[][(){}"'‘’“”«»;:*@?!])");
  static const Pattern up_to_stem(R"(.*[][(){}"'‘’“”«»;:*@?!]|^[-`&#,]+)");
  for (size_t end = word.size(); end > 0; --end) {
    const char mark = word[end - 1];
    if (mark != '.' && mark != '?' && mark != '!') continue;
    const std::string_view rest = word.substr(end);
    if (rest.empty() ? next_word.empty() : !parting.occurs_in(rest)) continue;
    if (mark != '.') return end;
    const std::string stem = up_to_stem.replace_all(word.substr(0, end - 1), "");
    return is_final_stop(stem, rest.empty() ? next_word : rest, starts_line) ? end : 0;
  }
  return 0;
}

}  // namespace

size_t count_sentences(std::string_view text) {
  static const Pattern closers(R"(^[])}"'‘’“”«»]*$)");
  const std::vector<std::string_view> words = split_at_spaces(text);
  size_t ended = 0;
  std::string_view unfinished = strip(text);
  for (size_t i = 0; i < words.size(); ++i) {
    const bool starts_line = i == 0 || contains({words[i - 1].end(), words[i].begin()}, "\n");
    const size_t end = find_sentence_end(words[i], i + 1 < words.size() ? words[i + 1] : "", starts_line);
    if (end == 0) continue;
    ++ended;
    unfinished = {words[i].begin() + end, text.end()};
  }
  // Closing quotes and brackets belong to the sentence before them.
  return ended + (ended > 0 && closers.occurs_in(strip(unfinished)) ? 0 : 1);
}

}  // namespace assay::instructions
