#include "suites/items/answers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/log.h"
#include "base/text.h"
#include "suites/definition/expression.h"

namespace assay {
namespace {

using Index = std::optional<size_t>;

const std::vector<std::string>& format_names() {
  static const std::vector<std::string> names = {"auto", "letter", "index", "number", "text"};
  return names;
}

std::string written(const Value& answer) { return std::string(strip(scalar_text(answer).value_or(""))); }

Index within(double index, size_t count) {
  if (index < 0 || index >= static_cast<double>(count) || index != std::floor(index)) return std::nullopt;
  return static_cast<size_t>(index);
}

// "b", "B", "B)", "(B)" or "B.".
Index by_letter(std::string_view answer, size_t count) {
  if (answer.starts_with('(')) answer.remove_prefix(1);
  if (answer.ends_with(')') || answer.ends_with('.')) answer.remove_suffix(1);
  const std::string letter = to_upper(answer);
  if (letter.size() != 1 || letter[0] > 'Z') return std::nullopt;
  return within(letter[0] - 'A', count);
}

Index by_text(const std::string& answer, const std::vector<std::string>& choices) {
  for (const bool exact : {true, false}) {
    for (size_t i = 0; i < choices.size(); ++i) {
      const std::string_view choice = strip(choices[i]);
      if (exact ? choice == answer : to_lower(choice) == to_lower(answer)) return i;
    }
  }
  return std::nullopt;
}

// "Option B"; or "B. Paris", if that is the second choice.
Index by_letter_and_word(std::string_view answer, const std::vector<std::string>& choices) {
  const std::string_view first = answer.substr(0, answer.find(' '));
  const std::string rest(strip(answer.substr(first.size())));
  if (to_lower(first) == "option" || to_lower(first) == "choice") return by_letter(rest, choices.size());
  const Index letter = by_letter(first, choices.size());
  return letter && !rest.empty() && by_text(rest, {choices[*letter]}) ? letter : std::nullopt;
}

Index read_one(const Value& answer, const std::vector<std::string>& choices, AnswerFormat format) {
  const std::string text = written(answer);
  switch (format) {
    case AnswerFormat::letter: return by_letter(text, choices.size());
    case AnswerFormat::index: return within(parse_real(text).value_or(-1), choices.size());
    case AnswerFormat::number: return within(parse_real(text).value_or(-1) - 1, choices.size());
    case AnswerFormat::text: {
      const Index choice = by_text(text, choices);
      return choice ? choice : by_letter_and_word(text, choices);
    }
    case AnswerFormat::automatic: break;
  }
  const Index letter = by_letter(text, choices.size());
  const Index choice = read_one(answer, choices, AnswerFormat::text);
  if (letter && choice && letter != choice) return std::nullopt;
  return letter ? letter : choice;
}

Value::List answers_of(const WrittenAnswer& row) { return row.answer.one_or_many(); }

// How all the rows read under one format.
struct Reading {
  AnswerFormat format;
  std::vector<Index> indices;
  size_t failures = 0;
};

Reading read_all(const std::vector<WrittenAnswer>& rows, AnswerFormat format) {
  Reading reading{format};
  for (const WrittenAnswer& row : rows) {
    for (const Value& answer : answers_of(row)) {
      if (!reading.indices.emplace_back(read_one(answer, row.choices, format))) ++reading.failures;
    }
  }
  return reading;
}

std::string meaning_of(AnswerFormat format, size_t count) {
  std::string letters =
      fmt::format("a letter from A to {}", static_cast<char>('A' + std::min<size_t>(count, 26) - 1));
  switch (format) {
    case AnswerFormat::letter: return letters;
    case AnswerFormat::index: return fmt::format("a number from 0 to {}", count - 1);
    case AnswerFormat::number: return fmt::format("a number from 1 to {}", count);
    case AnswerFormat::text: return "the text of a choice";
    case AnswerFormat::automatic: break;
  }
  return std::move(letters) + " or the text of a choice";
}

}  // namespace

AnswerFormat read_answer_format(const Field& field) {
  return static_cast<AnswerFormat>(field.keyword_among(format_names()));
}

std::string to_string(AnswerFormat format) { return format_names()[static_cast<size_t>(format)]; }

AnswerFormat infer_answer_format(const std::vector<WrittenAnswer>& rows) {
  using enum AnswerFormat;
  // In JSON and Parquet a whole number is an index, as in the public datasets, unless it is a choice itself.
  const bool integers =
      std::ranges::all_of(rows, [](const WrittenAnswer& row) { return row.answer.is_integer(); });
  std::vector<Reading> readings;
  for (const AnswerFormat format :
       integers ? std::vector{index, text} : std::vector{letter, index, number, text, automatic}) {
    readings.push_back(read_all(rows, format));
  }
  // If none fits, the nearest will name the first row that is wrong.
  const Reading& best = *std::ranges::min_element(readings, {}, &Reading::failures);
  if (best.failures > 0 || best.format == letter) return best.format;

  const WrittenAnswer& first = rows.front();
  for (const Reading& other : readings) {
    if (other.failures > 0 || other.indices == best.indices) continue;
    const size_t count = first.choices.size();
    throw bad_input(first.place,
                    fmt::format("every answer could be {} or {}", meaning_of(best.format, count),
                                meaning_of(other.format, count)),
                    fmt::format("Say which with --answer-format {} or --answer-format {}.",
                                to_string(best.format), to_string(other.format)));
  }
  if (integers && best.format == index && std::ranges::count(best.indices, Index(0)) == 0) {
    log_warning(
        first.place.file +
        ": no answer is 0, yet they are counted from 0; if they count from 1, pass --answer-format number");
  }
  if (best.format == automatic) {
    log_warning(first.place.file + ": some answers are read as letters, and others as the text of a choice");
  }
  return best.format;
}

std::vector<size_t> resolve_answer(const WrittenAnswer& row, AnswerFormat format) {
  std::vector<size_t> indices;
  for (const Value& answer : answers_of(row)) {
    if (written(answer).empty()) continue;
    const Index index = read_one(answer, row.choices, format);
    if (!index) {
      throw bad_input(
          row.place,
          fmt::format("the answer {} is out of range for {} choices", excerpt(written(answer)),
                      row.choices.size()),
          fmt::format("Make it {}, or say how answers are written (letter, index from 0, number from 1, or "
                      "text) with --answer-format, or with answer_format in the suite's YAML.",
                      meaning_of(format, row.choices.size())));
    }
    indices.push_back(*index);
  }
  if (indices.empty()) {
    throw bad_input(row.place, "the answer is empty",
                    fmt::format("Make it {}.", meaning_of(format, row.choices.size())));
  }
  return indices;
}

}  // namespace assay
