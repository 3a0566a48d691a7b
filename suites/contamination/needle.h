#pragma once

#include <span>
#include <string>
#include <vector>

#include "suites/contamination/letters.h"

namespace assay {

struct Suite;
struct SuiteDefinition;

// What is looked for of one item: the text that came from its row, with none of its template's.
struct Needle {
  std::vector<Letters> question;  // in parts, such as a passage and what is asked about it
  std::vector<Letters> choices;   // or references; the longest is first
  std::vector<size_t> answers;    // places among those

  // Any text that has no words is left out.
  static Needle of(const std::vector<std::string>& question, const std::vector<std::string>& choices = {},
                   const std::vector<size_t>& answers = {});

  size_t question_words() const;
  size_t words() const;
  bool is_checkable(size_t ngram) const { return !question.empty() && words() >= ngram; }
  // The same for two that ask the same.
  std::string question_key() const;
};

// One for each of the suite's items.
std::vector<Needle> needles_of(const SuiteDefinition& definition, const Suite& suite);

struct Duplicates {
  std::vector<size_t> items;
  bool choices_differ = false;  // in more than their order
  bool answers_differ = false;  // though the choices do not
};

// Items with the same question and choices; and those with the same question, if that has an n-gram, as no
// search for the question can tell them apart. They are in the order of their first items.
std::vector<Duplicates> duplicates_among(std::span<const Needle> needles, size_t ngram);

}  // namespace assay
