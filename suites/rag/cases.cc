#include "suites/rag/cases.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "suites/contamination/letters.h"

namespace assay {
namespace {

const Value* id_in(const Cells& passage) {
  return passage.find(
      {"id", "doc_id", "_id", "docid", "corpus_id", "passage_id", "document_id", "chunk_id", "pid"});
}

const Value* text_in(const Cells& passage) {
  return passage.find({"text", "content", "page_content", "contents", "passage", "passage_text"});
}

const Value* grade_in(const Cells& passage) {
  return passage.find({"relevance", "relevant", "is_relevant", "grade", "is_selected", "has_answer"});
}

// A data frame may have turned the id 7 into 7.0.
std::string name_of(const Value& id) {
  return id.is_number() && !id.is_integer() ? fmt::format("{}", id.number())
                                            : std::string(strip(spelling(id)));
}

double grade_of(const Value& cell, const Place& place) {
  if (cell.is_boolean()) return cell.boolean() ? 1 : 0;
  if (const auto grade = parse_real(strip(spelling(cell)))) return std::max(*grade, 0.0);
  throw bad_input(place, "the grade " + excerpt(spelling(cell)) + " is no number",
                  "Write 0 for a passage that is not relevant, and 1 or more for one that is.");
}

Value::List list_in(const Value* cell) {
  const bool is_blank =
      cell == nullptr || cell->is_null() || (cell->is_text() && strip(cell->text()).empty());
  return is_blank ? Value::List() : unpacked(*cell).one_or_many();
}

// A spreadsheet's cell may list them with no brackets.
Value::List ids_in(const Value* cell) {
  Value::List ids = list_in(cell);
  if (ids.size() != 1 || ids.front() != *cell || !cell->is_text()) return ids;
  std::string text = cell->text();
  std::ranges::replace_if(
      text, [](char c) { return c == ';' || c == '|' || c == '\n'; }, ',');
  std::vector<std::string> parts = split(text, ',');
  std::erase_if(parts, [](const std::string& part) { return strip(part).empty(); });
  return {parts.begin(), parts.end()};
}

// As {"d1": 2, "d2": 1}, which no passage's own keys could be.
const Value::Map* numbers_by_id(const Value::List& list, const Place& place) {
  if (list.size() != 1 || !list.front().is_map()) return nullptr;
  const Cells cells(list.front(), place);
  return id_in(cells) == nullptr && text_in(cells) == nullptr ? &list.front().map() : nullptr;
}

RagPassage passage_of(const Value& entry, const Place& place) {
  if (!entry.is_map()) return entry.is_text() ? RagPassage{.text = entry.text()} : RagPassage{name_of(entry)};
  const Cells cells(entry, place);
  const Value* id = id_in(cells);
  const Value* text = text_in(cells);
  if (const Value* more = cells.find("metadata"); id == nullptr && more != nullptr && more->is_map())
    id = id_in(Cells(*more, place));
  if (id == nullptr && text == nullptr)
    throw bad_input(place, "a passage has neither an id nor a text among " + cells.names(),
                    R"(Write it as {"id": "d1", "text": "..."}.)");
  return {id != nullptr ? name_of(*id) : "", text != nullptr ? spelling(*text) : ""};
}

// BEIR's results are scores by id.
Value::List by_falling_score(Value::Map scores, const Place& place) {
  if (!std::ranges::all_of(scores, [](const auto& score) { return score.second.is_number(); }))
    throw bad_input(place, "the retrieved passages are neither a list nor scores by id",
                    "List them, best first.");
  std::ranges::stable_sort(scores, std::greater(), [](const auto& score) { return score.second.number(); });
  Value::List entries;
  for (const auto& [id, score] : scores) entries.emplace_back(Value::Map{{"id", id}});
  return entries;
}

class CaseReader {
 public:
  explicit CaseReader(const Cells& row) : row_(row), case_{row.place()} {}

  RagCase read(size_t number, const Qrels& qrels) && {
    const Value* id = row_.find({"id", "query_id", "question_id", "qid", "_id"});
    case_.id = id != nullptr ? name_of(*id) : std::to_string(number);
    read_question();
    read_answers();
    read_passages();
    if (qrels.empty()) {
      read_labels();
    } else if (const auto own = qrels.find(case_.id); own != qrels.end()) {
      rank_by_id(own->second);
    }
    return std::move(case_);
  }

 private:
  Error error(std::string problem, std::string remedy) const {
    return bad_input(row_.place(), std::move(problem), std::move(remedy));
  }

  void read_question() {
    const Value* question = row_.find({"question", "user_input", "query", "input", "prompt"});
    if (question == nullptr)
      throw error("there is no question among " + row_.names(),
                  "Fill in a column that is called `question`.");
    if (question->is_list() && std::ranges::count_if(question->list(), &Value::is_text) > 1)
      throw error("the question is a list of several",
                  "Write a row for each, as JSON Lines or as a list of objects.");
    case_.question = strip(spelling(*question));
  }

  // Beside a `response`, `answer` is the right one.
  void read_answers() {
    const Value* given =
        row_.column({"response", "actual_output", "generated_answer", "prediction", "generation", "output"});
    const Value* right =
        row_.column({"reference", "references", "ground_truth", "ground_truths", "expected_output",
                     "reference_answer", "reference_answers", "expected_answer", "expected", "gold_answer",
                     "gold_answers", "gold", "target", "answers"});
    if (given == nullptr || right == nullptr) (given == nullptr ? given : right) = row_.column("answer");
    if (given != nullptr) case_.answer = given->is_null() ? "" : strip(spelling(*given));
    for (const Value& reference : list_in(right)) {
      if (const std::string text = reference.is_null() ? "" : name_of(reference); !text.empty())
        case_.references.push_back(text);
    }
  }

  void read_passages() {
    const Value* texts = row_.column({"retrieved_contexts", "contexts", "retrieved_passages", "passages",
                                      "retrieved", "retrieval_context", "retrieved_documents",
                                      "retrieved_docs", "documents", "docs", "ctxs", "results", "context"});
    const Value* ids = row_.column({"retrieved_context_ids", "retrieved_ids", "retrieved_doc_ids",
                                    "context_ids", "passage_ids", "doc_ids"});
    if (texts == nullptr && ids == nullptr)
      throw error("there are no retrieved passages among " + row_.names(),
                  "List their texts under `contexts`, or their ids under `retrieved_ids`.");
    entries_ = list_in(texts);
    if (const std::string cell = entries_.size() == 1 && entries_[0] == *texts ? spelling(*texts) : "";
        cell.starts_with("['") || cell.starts_with("[\""))
      throw error("the list of passages cannot be read: " + excerpt(cell),
                  "Write it as JSON. A spreadsheet may have cut it short.");
    if (const Value::Map* scores = numbers_by_id(entries_, row_.place()))
      entries_ = by_falling_score(*scores, row_.place());
    for (const Value& entry : entries_) case_.passages.push_back(passage_of(entry, row_.place()));
    if (ids == nullptr) return;
    const Value::List names = ids_in(ids);
    if (!entries_.empty() && names.size() != entries_.size())
      throw error(fmt::format("there are {} passages, but {} ids of them", entries_.size(), names.size()),
                  "Give each passage one id, in the same order.");
    case_.passages.resize(names.size());
    for (size_t i = 0; i < names.size(); ++i) case_.passages[i].id = name_of(names[i]);
  }

  void read_labels() {
    const Value* ids =
        row_.column({"relevant_ids", "reference_context_ids", "relevant_doc_ids", "relevant_docs",
                     "relevant_passage_ids", "relevant", "qrels", "gold_ids", "gold_doc_ids"});
    const Value* grades = row_.find({"relevance", "relevances", "relevance_labels", "relevance_scores"});
    const Value* texts = row_.find(
        {"reference_contexts", "relevant_contexts", "relevant_passages", "gold_passages", "gold_contexts"});
    const Value::List graded = list_in(grades);
    if (numbers_by_id(graded, row_.place()) != nullptr) return rank_by_id(relevance_in(graded));
    if (ids != nullptr && !ids->is_null()) return rank_by_id(relevance_in(ids_in(ids)));
    if (texts != nullptr) return rank_by_text(list_in(texts));
    if (grades != nullptr) return rank_by_place(ids_in(grades));
    Value::List own;
    for (const Value& entry : entries_) {
      const Value* grade = entry.is_map() ? grade_in(Cells(entry, row_.place())) : nullptr;
      own.push_back(grade != nullptr ? *grade : Value());
    }
    if (std::ranges::all_of(own, &Value::is_null)) return;
    std::ranges::replace(own, Value(), Value(0));
    rank_by_place(own);
  }

  Relevance relevance_in(const Value::List& labels) const {
    Relevance relevant;
    if (const Value::Map* grades = numbers_by_id(labels, row_.place())) {
      for (const auto& [id, grade] : *grades)
        relevant[id] = grade.is_null() ? 0 : grade_of(grade, row_.place());
      return relevant;
    }
    for (const Value& label : labels) {
      const Cells cells(label.is_map() ? label : Value::Map{{"id", label}}, row_.place());
      const Value* grade = grade_in(cells) != nullptr ? grade_in(cells) : cells.find("score");
      if (id_in(cells) == nullptr) throw error("a relevant passage has no id", "Give it one.");
      relevant[name_of(*id_in(cells))] = grade != nullptr ? grade_of(*grade, row_.place()) : 1;
    }
    return relevant;
  }

  Ranking& start_ranking(Relevance relevant) {
    std::erase_if(relevant, [](const auto& label) { return label.second == 0; });
    Ranking& ranking = case_.ranking.emplace();
    for (const auto& [name, grade] : relevant) ranking.relevant.push_back(grade);
    case_.relevant = std::move(relevant);
    return ranking;
  }

  // One that is retrieved twice gains once.
  void rank_by_id(const Relevance& relevant) {
    Ranking& ranking = start_ranking(relevant);
    const auto is_a_name = [](const RagPassage& passage) {
      return passage.text.find(' ') == std::string::npos;
    };
    const bool are_names = std::ranges::all_of(case_.passages, is_a_name);
    const bool labels_are_texts = std::ranges::any_of(
        relevant, [](const auto& label) { return label.first.find(' ') != std::string::npos; });
    Relevance unseen = case_.relevant;
    for (RagPassage& passage : case_.passages) {
      if (passage.id.empty() && are_names) std::swap(passage.id, passage.text);
      if (passage.id.empty() && !labels_are_texts && !case_.relevant.empty())
        throw error("the relevant passages are named by id, but a retrieved one has none",
                    "List their ids under `retrieved_ids`, or their grades in order under `relevance`.");
      const auto label = unseen.extract(passage.id.empty() ? std::string(strip(passage.text)) : passage.id);
      ranking.retrieved.push_back(label ? label.mapped() : 0);
    }
  }

  // A chunk may be cut wider than the reference, or narrower.
  void rank_by_text(const Value::List& references) {
    Relevance relevant;
    for (const Value& reference : references)
      relevant[std::string(Letters(passage_of(reference, row_.place()).text).text())] = 1;
    relevant.erase("");
    Ranking& ranking = start_ranking(relevant);
    for (const RagPassage& passage : case_.passages) {
      const Letters letters(passage.text);
      const auto match = std::ranges::find_if(relevant, [&](const auto& label) {
        const std::string_view own = letters.text();
        return own.find(label.first) != std::string_view::npos ||
               (2 * own.size() >= label.first.size() && label.first.find(own) != std::string::npos);
      });
      ranking.retrieved.push_back(match != relevant.end() ? 1 : 0);
      if (match != relevant.end()) relevant.erase(match);
    }
  }

  // Such labels know of no relevant passage that was missed, unless every one was.
  void rank_by_place(const Value::List& grades) {
    if (grades.size() != case_.passages.size())
      throw error(
          fmt::format("there are {} passages, but {} grades of them", case_.passages.size(), grades.size()),
          "Give each passage one grade, in the same order.");
    Ranking& ranking = case_.ranking.emplace();
    for (const Value& cell : grades) {
      if (ranking.retrieved.emplace_back(grade_of(cell, row_.place())) > 0)
        ranking.relevant.push_back(ranking.retrieved.back());
    }
    if (ranking.relevant.empty()) ranking.relevant = {1};
  }

  const Cells& row_;
  RagCase case_;
  Value::List entries_;  // the passages as they were written
};

}  // namespace

std::string RagCase::context() const {
  std::vector<std::string> texts;
  for (const RagPassage& passage : passages) {
    if (!passage.text.empty()) texts.push_back(passage.text);
  }
  return join(texts, "\n");
}

Qrels read_qrels(const Table& table) {
  Qrels qrels;
  for (const Row& row : table.rows) {
    const Cells cells(row.fields, {table.file, row.line});
    const Value* query = cells.find({"query_id", "question_id", "qid"});
    const Value* passage = cells.find({"corpus_id", "doc_id", "docid", "passage_id", "pid"});
    const Value* grade = cells.find({"score", "relevance", "grade"});
    if (query == nullptr || passage == nullptr)
      throw bad_input(cells.place(), "this row lacks a query-id or a corpus-id",
                      "Fill in both, under the header `query-id`, `corpus-id`, `score`.");
    qrels[name_of(*query)][name_of(*passage)] = grade != nullptr ? grade_of(*grade, cells.place()) : 1;
  }
  return qrels;
}

RagCase read_rag_case(const Cells& row, size_t number, const Qrels& qrels) {
  return CaseReader(row).read(number, qrels);
}

}  // namespace assay
