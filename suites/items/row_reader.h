#pragma once

#include <string>

#include "suites/definition/definition.h"
#include "suites/items/item.h"

namespace assay {

// Applies a suite's templates to the rows of one table.
class RowReader {
 public:
  RowReader(const SuiteDefinition& suite, const Subset& subset, const Table& table, AnswerFormat format);

  // `shots` is the text of the shots that come before it.
  Item item(size_t row, const std::string& shots) const;

  // The row, answered, as a shot for another.
  std::string shot(size_t row) const;

 private:
  Scope scope_of(size_t row) const;
  AnswerFormat infer_format() const;
  Item content_of(const Scope& scope) const;
  ChoiceSet choices_of(const ChoiceSpec& spec, const Scope& scope) const;
  std::string id_of(size_t row, const Scope& scope) const;
  std::vector<ScoreRequest> requests_for(const Item& item, const std::string& lead,
                                         const Place& origin) const;

  const SuiteDefinition& suite_;
  const Subset& subset_;
  const Table& table_;
  AnswerFormat format_;
};

}  // namespace assay
