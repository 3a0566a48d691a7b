#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "suites/definition/data_source.h"
#include "suites/generation/settings.h"
#include "suites/items/answers.h"
#include "suites/items/scorers.h"
#include "suites/items/shots.h"

namespace assay {

// A part of a suite with files, shots and a limit of its own. A suite without parts has one, with no name.
struct Subset {
  std::string name;
  Value variables;  // a map, with the name under `subset`
};

// Options, and which of them are right. Most suites have one such set; a metric may bring its own.
struct ChoiceSpec {
  std::string name;  // that metric's; empty for the suite's own
  Expression choices;
  Expression answer;
  bool has_answer = true;  // a suite of decisions need have no right ones
};

struct MetricSpec {
  std::string name;
  const Scorer* scorer = nullptr;
  size_t choice_set = 0;
  std::optional<Expression> when;  // other items are exempt

  Metric metric() const;
};

// Each row is asked once for each of an attribute's groups, with that group's variables.
struct SlotSpec {
  std::string attribute;
  std::vector<std::pair<std::string, Value::Map>> groups;
};

// A further table that templates see under a name.
struct Lookup {
  std::string name;
  Split rows;
  std::string key;  // if empty, it has a row for each test row
};

// A suite's YAML file, checked and with its templates compiled. docs/writing-suites.md has the keys.
struct SuiteDefinition {
  std::string name;
  std::string description;
  std::string source;  // the file's text
  Place place;
  std::optional<std::filesystem::path> folder;

  TaskType type = TaskType::multiple_choice;
  std::vector<Subset> subsets;
  Split test_rows;
  Split shot_rows;  // if empty, shots come from the test rows
  ShotPolicy shots;
  std::vector<Lookup> lookups;
  bool chat = false;  // even without --chat

  std::optional<Expression> id;
  std::optional<Expression> cluster;
  std::optional<Expression> preamble;
  std::optional<Expression> prompt_prefix;
  std::optional<Expression> prompt;
  std::vector<Expression> follow_ups;
  std::optional<Expression> retrieved;  // the part of the prompt that is
  std::optional<Expression> target;
  std::optional<Expression> shot_target;
  std::optional<Expression> counted;  // the text whose words and bytes a perplexity is divided by
  std::vector<ChoiceSpec> choice_sets;
  AnswerFormat answer_format = AnswerFormat::automatic;
  bool answer_with_letter = false;
  std::string target_delimiter;
  std::string shot_delimiter;

  std::vector<std::pair<std::string, Expression>> slices;
  std::vector<MetricSpec> metrics;  // of log-likelihoods
  std::optional<GenerationSpec> generation;

  std::string caution;  // for whoever reads its scores
  bool has_optional_subsets = false;
  std::vector<std::pair<std::string, Expression>> variables;  // each sees those before it
  std::optional<Expression> positive;
  std::optional<Expression> abstain;
  std::vector<SlotSpec> slots;
  std::vector<std::string> attributes;   // the slices whose groups are compared
  std::optional<Expression> matched_by;  // the same for rows that are variants of one another
};

// Those of a run with one sample, and no opponent.
std::vector<Metric> metrics_of(const SuiteDefinition& suite);

// `file` names the text in errors, and the suite too unless it names itself.
SuiteDefinition parse_suite(const std::string& yaml, const std::string& file);

}  // namespace assay
