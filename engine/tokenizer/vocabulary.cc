#include "engine/tokenizer/vocabulary.h"

#include "base/json.h"
#include "base/text.h"

namespace assay::tokenizer {
namespace {

// Many times the largest real vocabulary. It stops a damaged id from asking for gigabytes.
constexpr Token kIdLimit = 1 << 22;

size_t size_of(const Field& vocab, bool is_scored) {
  const Value& entries = vocab.value();
  if (is_scored && entries.is_list()) return entries.list().size();
  if (!is_scored && entries.is_map()) return entries.map().size();
  throw vocab.error(
      vocab.name() + " is " + std::string(describe(entries.kind())),
      is_scored ? "Make it a list of tokens with their scores." : "Make it a map from each token to its id.");
}

}  // namespace

Vocabulary::Vocabulary(const Field& vocab, bool is_scored)
    : entries_(vocab.value()), ids_(size_of(vocab, is_scored)) {
  if (is_scored) {
    read_scored(vocab);
  } else {
    read_ids(vocab);
  }
}

void Vocabulary::read_scored(const Field& vocab) {
  spellings_.reserve(entries_.list().size());
  for (const Value& entry : entries_.list()) {
    if (!entry.is_list() || entry.list().size() != 2 || !entry.list()[0].is_text() ||
        !entry.list()[1].is_number()) {
      throw vocab.error(
          vocab.name() + " has " + excerpt(to_json(entry)) + ", which is not a token and its score",
          R"(Write each as ["a", -1.5].)");
    }
    ids_.assign(entry.list()[0].text(), end_of_ids());
    spellings_.emplace_back(entry.list()[0].text());
  }
}

void Vocabulary::read_ids(const Field& vocab) {
  spellings_.reserve(entries_.map().size());
  for (const auto& [spelling, value] : entries_.map()) {
    if (!value.is_integer() || value.integer() < 0 || value.integer() >= kIdLimit) {
      throw vocab.error(vocab.name() + " has no valid id for " + excerpt(spelling),
                        "Give a whole number from 0 to " + with_commas(kIdLimit - 1) + ".");
    }
    const auto id = static_cast<Token>(value.integer());
    if (id >= end_of_ids()) spellings_.resize(id + 1);
    spellings_[id] = spelling;
    ids_.assign(spelling, id);
  }
}

std::optional<Token> Vocabulary::find(std::string_view spelling) const {
  const Token* id = ids_.find(spelling);
  return id != nullptr ? std::optional(*id) : std::nullopt;
}

std::string_view Vocabulary::spelling_of(Token id) const {
  return id >= 0 && id < end_of_ids() ? spellings_[id] : std::string_view();
}

}  // namespace assay::tokenizer
