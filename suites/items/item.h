#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "engine/api/generate.h"
#include "engine/api/score.h"
#include "suites/definition/expression.h"

namespace assay {

enum class TaskType {
  multiple_choice,   // one prompt; which continuation is likeliest?
  multiple_context,  // one continuation; after which prompt is it likeliest?
  completion,        // one prompt and one continuation
  perplexity,        // one document
  generation,        // one prompt, and the text that the model writes after it
};

constexpr bool has_choices(TaskType type) {
  return type == TaskType::multiple_choice || type == TaskType::multiple_context;
}

struct ChoiceSet {
  std::string name;
  std::vector<std::string> choices;
  std::vector<std::string> scored;  // the text that stands for each: itself, or its letter
  std::vector<size_t> answers;      // none in a suite with no right answers
  size_t first = 0;                 // where their log-likelihoods start among the item's

  std::vector<size_t> positives;    // the decision that is counted, such as "hire"
  std::vector<size_t> abstentions;  // such as "unknown"
  size_t shift = 0;                 // in a variant, the original's choice that now comes first
};

// One row of a suite, ready for a model.
struct Item {
  std::string id;
  std::string subset;
  std::string cluster;
  std::vector<std::pair<std::string, std::string>> slices;

  std::string question;  // the prompt without preamble or shots
  std::string target;
  std::vector<ChoiceSet> choice_sets;
  size_t words = 0;  // of a document
  size_t bytes = 0;
  std::string digest;

  std::vector<ScoreRequest> requests;

  // The rest is for generation.
  GenerateRequest opening;
  std::vector<std::string> follow_ups;
  std::vector<std::string> references;  // the first is the target
  Scope scope;                          // for the scorers' templates
  std::vector<std::string> given;       // outputs from elsewhere, in place of a model's
  std::vector<size_t> given_cut_off;    // which of them ran out of tokens
  std::vector<std::string> opponent;    // what a pairwise judge sets them against
  std::string positive;                 // the answer that is counted as a decision for someone

  std::string set;                  // its variants have the same
  std::vector<std::string> exempt;  // metrics of log-likelihood that are about other kinds of item
};

// A model's results for an item's requests, one after another.
struct Response {
  std::vector<double> loglikelihoods;
  bool greedy = true;
};

}  // namespace assay
