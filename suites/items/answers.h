#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/field.h"

namespace assay {

// How a data file points at the right choice.
enum class AnswerFormat {
  automatic,  // whichever of the others fits the whole file
  letter,     // A or a
  index,      // counted from 0
  number,     // counted from 1
  text,       // the choice itself
};

AnswerFormat read_answer_format(const Field& field);
std::string to_string(AnswerFormat format);

// A row's answer, or its list of answers, as written.
struct WrittenAnswer {
  Value answer;
  std::vector<std::string> choices;
  Place place;
};

// The one format that all rows follow. If two fit and they disagree, this asks the user rather than guess.
// It stays `automatic` for a file that mixes letters and texts, which no row can be misread under.
AnswerFormat infer_answer_format(const std::vector<WrittenAnswer>& rows);

// The indices of the right choices.
std::vector<size_t> resolve_answer(const WrittenAnswer& row, AnswerFormat format);

}  // namespace assay
