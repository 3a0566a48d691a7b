#include "suites/instructions/kinds.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/field.h"
#include "base/text.h"
#include "suites/instructions/language.h"
#include "suites/instructions/markup.h"
#include "suites/instructions/pattern.h"
#include "suites/instructions/sentences.h"
#include "suites/instructions/words.h"

namespace assay::instructions {
namespace {

using Text = std::string_view;
using Counter = std::function<size_t(Text)>;

size_t read_count(const Field& field, int least = 0) {
  return static_cast<size_t>(field.integer_from(least));
}

std::string read_phrase(const Field& field) {
  std::string phrase(strip(field.text()));
  if (phrase.empty()) throw field.error(field.name() + " is blank", "Give the text to look for.");
  return phrase;
}

std::vector<std::string> read_keywords(const Field& field) {
  std::vector<std::string> keywords;
  for (const Field& item : field.items()) keywords.push_back(fold_case(read_phrase(item)));
  if (keywords.empty()) throw field.error(field.name() + " is empty", "List at least one word.");
  return keywords;
}

Check exactly(const Counter& count, const Field& number) {
  return [count, wanted = read_count(number)](Text text) { return count(text) == wanted; };
}

Check at_least(const Counter& count, const Field& number) {
  return [count, least = read_count(number)](Text text) { return count(text) >= least; };
}

Check bounded(const Counter& count, const Field& arguments, Text relation, Text number) {
  const Check reached = at_least(count, arguments.at(number));
  return arguments.at(relation).one_of({"at least", "less than"}) == 0 ? reached : std::not_fn(reached);
}

Counter occurrences_of(Text keyword) {
  return [folded = fold_case(keyword)](Text text) { return split_at(fold_case(text), folded).size() - 1; };
}

Check required_words(const Field& arguments) {
  return [keywords = read_keywords(arguments.at("keywords"))](Text text) {
    const std::string folded = fold_case(text);
    return std::ranges::all_of(keywords, [&](Text keyword) { return contains(folded, keyword); });
  };
}

Check forbidden_words(const Field& arguments) {
  return [words = read_keywords(arguments.at("forbidden_words"))](Text text) {
    const std::string folded = fold_case(text);
    return std::ranges::none_of(words, [&](Text word) { return contains_word(folded, word); });
  };
}

Check keyword_frequency(const Field& arguments) {
  return bounded(occurrences_of(read_phrase(arguments.at("keyword"))), arguments, "relation", "frequency");
}

Check letter_frequency(const Field& arguments) {
  const Field field = arguments.at("letter");
  const std::string letter = read_phrase(field);
  if (count_code_points(letter) != 1) {
    throw field.error(field.name() + " is " + excerpt(letter), "Give one character.");
  }
  return bounded(occurrences_of(letter), arguments, "let_relation", "let_frequency");
}

Check response_language(const Field& arguments) {
  const Field field = arguments.at("language");
  if (!is_language_code(field.text())) {
    throw field.error("unknown language " + excerpt(field.text()), "Give an ISO 639-1 code, such as 'de'.");
  }
  return [code = field.text()](Text text) { return is_written_in(text, code); };
}

Check nth_paragraph_first_word(const Field& arguments) {
  const size_t total = read_count(arguments.at("num_paragraphs"), 1);
  const Field position = arguments.at("nth_paragraph");
  const size_t nth = read_count(position, 1);
  if (nth > total) {
    throw position.error(position.name() + " is past the last paragraph", "Give at most 'num_paragraphs'.");
  }
  return [total, nth, word = to_lower(read_phrase(arguments.at("first_word")))](Text text) {
    // As in lm-eval, a blank paragraph has a position but is not counted.
    const std::vector<Text> paragraphs = split_at(text, "\n\n");
    const auto filled = std::ranges::count_if(paragraphs, [](Text part) { return !strip(part).empty(); });
    return static_cast<size_t>(filled) == total && to_lower(first_word(paragraphs[nth - 1])) == word;
  };
}

Check number_paragraphs(const Field& arguments) {
  return [wanted = read_count(arguments.at("num_paragraphs"), 1)](Text text) {
    return divided_parts(text, "***").size() == wanted;
  };
}

Check postscript(const Field& arguments) {
  return [marker = postscript_pattern(to_lower(read_phrase(arguments.at("postscript_marker"))))](Text text) {
    return marker.occurs_in(to_lower(text));
  };
}

Check multiple_sections(const Field& arguments) {
  const Pattern heading = heading_pattern(read_phrase(arguments.at("section_spliter")));  // IFEval's spelling
  return at_least([heading](Text text) { return heading.find_all(text).size(); },
                  arguments.at("num_sections"));
}

Check repeat_prompt(const Field& arguments) {
  return [prompt = to_lower(read_phrase(arguments.at("prompt_to_repeat")))](Text text) {
    return to_lower(strip(text)).starts_with(prompt);
  };
}

Check end_phrase(const Field& arguments) {
  return [phrase = to_lower(read_phrase(arguments.at("end_phrase")))](Text text) {
    text = strip(text);
    while (text.ends_with('"')) text.remove_suffix(1);
    return to_lower(text).ends_with(phrase);
  };
}

bool has_set_answer(Text text) {
  return contains(text, "My answer is yes.") || contains(text, "My answer is no.") ||
         contains(text, "My answer is maybe.");
}

bool has_two_responses(Text text) {
  const std::vector<Text> responses = divided_parts(text, "******");
  return responses.size() == 2 && responses[0] != responses[1];
}

bool has_no_comma(Text text) { return !contains(text, ","); }
bool is_upper_case_english(Text text) { return is_upper_case(text) && is_written_in(text, "en"); }
bool is_lower_case_english(Text text) { return is_lower_case(text) && is_written_in(text, "en"); }

template <bool (*kHolds)(Text)>
Check without_arguments(const Field& /*arguments*/) {
  return kHolds;
}

struct Kind {
  Text id;
  Check (*read)(const Field& arguments);
};

constexpr auto kKinds = std::to_array<Kind>({
    {"change_case:capital_word_frequency",
     [](const Field& a) { return bounded(count_capital_words, a, "capital_relation", "capital_frequency"); }},
    {"change_case:english_capital", without_arguments<is_upper_case_english>},
    {"change_case:english_lowercase", without_arguments<is_lower_case_english>},
    {"combination:repeat_prompt", repeat_prompt},
    {"combination:two_responses", without_arguments<has_two_responses>},
    {"detectable_content:number_placeholders",
     [](const Field& a) { return at_least(count_placeholders, a.at("num_placeholders")); }},
    {"detectable_content:postscript", postscript},
    {"detectable_format:constrained_response", without_arguments<has_set_answer>},
    {"detectable_format:json_format", without_arguments<is_json>},
    {"detectable_format:multiple_sections", multiple_sections},
    {"detectable_format:number_bullet_lists",
     [](const Field& a) { return exactly(count_bullets, a.at("num_bullets")); }},
    {"detectable_format:number_highlighted_sections",
     [](const Field& a) { return at_least(count_highlights, a.at("num_highlights")); }},
    {"detectable_format:title", without_arguments<has_title>},
    {"keywords:existence", required_words},
    {"keywords:forbidden_words", forbidden_words},
    {"keywords:frequency", keyword_frequency},
    {"keywords:letter_frequency", letter_frequency},
    {"language:response_language", response_language},
    {"length_constraints:nth_paragraph_first_word", nth_paragraph_first_word},
    {"length_constraints:number_paragraphs", number_paragraphs},
    {"length_constraints:number_sentences",
     [](const Field& a) { return bounded(count_sentences, a, "relation", "num_sentences"); }},
    {"length_constraints:number_words",
     [](const Field& a) { return bounded(count_words, a, "relation", "num_words"); }},
    {"punctuation:no_comma", without_arguments<has_no_comma>},
    {"startend:end_checker", end_phrase},
    {"startend:quotation", without_arguments<is_quoted>},
});

// A table's column of whole numbers turns into reals once it has gaps.
Value with_whole_numbers(const Value& arguments) {
  if (!arguments.is_map()) return arguments;
  constexpr double kLargestExact = 0x1p53;
  Value::Map members = arguments.map();
  for (auto& [name, value] : members) {
    if (!value.is_number()) continue;
    const double number = value.number();
    if (number == std::trunc(number) && std::abs(number) < kLargestExact)
      value = static_cast<int64_t>(number);
  }
  return members;
}

}  // namespace

Check make_check(const std::string& kind, const Value& arguments, const Place& place) {
  const auto found = std::ranges::find(kKinds, kind, &Kind::id);
  if (found == kKinds.end()) {
    std::vector<std::string> ids;
    ids.reserve(kKinds.size());
    for (const Kind& known : kKinds) ids.emplace_back(known.id);
    throw bad_input(place, "unknown instruction " + excerpt(kind), suggest(kind, ids));
  }
  // The arguments stand under the kind's id so that errors name it.
  const Field document(Value::Map{{kind, with_whole_numbers(arguments)}}, place.file,
                       [line = place.line](const auto& /*path*/) { return line; });
  return found->read(document.members().front());
}

}  // namespace assay::instructions
