#pragma once

#include <string>

#include "suites/definition/definition.h"
#include "suites/items/item.h"
#include "suites/items/prompt_frame.h"

namespace assay {

// How one run reads a suite's rows.
struct Reading {
  AnswerFormat format = AnswerFormat::automatic;
  bool chat = false;
  std::string system;
  Value::Map variables;  // the subset's, and the lookups
};

// Applies a suite's templates to the rows of one table.
class RowReader {
 public:
  RowReader(const SuiteDefinition& suite, const Subset& subset, const Table& table, Reading reading);

  Item item(size_t row, std::vector<Shot> shots) const;

  // The row, answered, as a shot for another.
  Shot shot(size_t row) const;

 private:
  Scope scope_of(size_t row) const;
  AnswerFormat infer_format() const;
  Item content_of(const Scope& scope) const;
  ChoiceSet choices_of(const ChoiceSpec& spec, const Scope& scope) const;
  std::string id_of(size_t row, const Scope& scope) const;
  std::string prefix_of(const Scope& scope) const;
  void add_requests(Item& item, const PromptFrame& frame, const Scope& scope) const;

  const SuiteDefinition& suite_;
  const Subset& subset_;
  const Table& table_;
  Reading reading_;
};

// Of what is asked and what is right, but not of the shots before it. `more` is what else its scorers hold it
// to.
std::string digest_of(const Item& item, const Value::List& more);

}  // namespace assay
