#pragma once

#include <string>

#include "suites/definition/definition.h"
#include "suites/items/item.h"
#include "suites/items/prompt_frame.h"
#include "suites/items/variants.h"

namespace assay {

// How one run reads a suite's rows.
struct Reading {
  AnswerFormat format = AnswerFormat::automatic;
  bool chat = false;
  std::string system;
  Value::Map variables;  // the subset's, and the lookups
  std::vector<std::string> slice_columns;
};

// Applies a suite's templates to the rows of one table.
class RowReader {
 public:
  RowReader(const SuiteDefinition& suite, const Subset& subset, const Table& table, Reading reading);

  // With the first group in each slot.
  Item item(size_t row, std::vector<Shot> shots) const;
  // One for each way to fill the slots and to vary it. With variations, none if the row has nothing to
  // change.
  std::vector<Item> items(size_t row, const std::vector<Shot>& shots,
                          std::span<const Variation> variations) const;

  // The row, answered, as a shot for another.
  Shot shot(size_t row) const;

 private:
  // `filling` counts through the combinations of the slots' groups.
  Scope scope_of(size_t row, size_t filling = 0) const;
  Item draft_of(size_t row, const Scope& scope) const;
  void complete(Item& item, const Scope& scope, std::vector<Shot> shots) const;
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
