// Reads what a retrieval-augmented system did with some questions. docs/rag.md has the columns' names.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "metrics/ranking.h"
#include "suites/data/cells.h"
#include "suites/data/table.h"

namespace assay {

// Either may be empty.
struct RagPassage {
  std::string id;
  std::string text;
};

// Grades above 0, by a passage's id or text.
using Relevance = std::map<std::string, double>;
// By a question's id.
using Qrels = std::map<std::string, Relevance>;

struct RagCase {
  Place place;
  std::string id;
  std::string question;
  std::vector<RagPassage> passages;  // best first
  std::optional<std::string> answer;
  std::vector<std::string> references;

  // Nothing without labels. They may say that no passage at all is relevant.
  std::optional<Ranking> ranking;
  Relevance relevant;  // of labels that belong to the question, and not to what was retrieved for it

  bool is_ranked() const { return ranking && !ranking->relevant.empty(); }
  // The passages' texts together.
  std::string context() const;
};

Qrels read_qrels(const Table& table);

// `number` is its id if it has none. Any `qrels` take the place of the row's own labels.
RagCase read_rag_case(const Cells& row, size_t number, const Qrels& qrels);

}  // namespace assay
