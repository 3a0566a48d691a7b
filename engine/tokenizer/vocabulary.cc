#include "engine/tokenizer/vocabulary.h"

#include "base/text.h"

namespace assay::tokenizer {
namespace {

// Many times the largest real vocabulary. It stops a damaged id from asking for gigabytes.
constexpr Token kIdLimit = 1 << 22;

const Value::Map& map_of(const Field& vocab) {
  if (vocab.value().is_map()) return vocab.value().map();
  throw vocab.error(vocab.name() + " is " + std::string(describe(vocab.value().kind())),
                    "Make it a map from each token to its id.");
}

}  // namespace

Vocabulary::Vocabulary(const Field& vocab) : entries_(vocab.value()), ids_(map_of(vocab).size()) {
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
