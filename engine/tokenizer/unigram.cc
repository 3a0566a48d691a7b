#include "engine/tokenizer/unigram.h"

#include <algorithm>

#include "base/text.h"

namespace assay::tokenizer {
namespace {

// An unknown character scores this much less than the rarest token.
constexpr double kUnknownPenalty = 10;

// The best way found so far to spell the piece up to some place, by its last token.
struct Path {
  double score = 0;
  size_t start = 0;
  Token token = kNoToken;
};

Token read_unknown(const Field& model, const Vocabulary& vocabulary) {
  const Field id = model.at("unk_id");
  if (id.integer_from(0) < vocabulary.end_of_ids()) return id.integer_from(0);
  throw id.error(id.name() + " is beyond the vocabulary", "Give the id of the unknown token.");
}

}  // namespace

Unigram::Unigram(const Field& model, const Vocabulary& vocabulary)
    : vocabulary_(vocabulary), unknown_(read_unknown(model, vocabulary)), bytes_(model, vocabulary) {
  scores_.reserve(vocabulary.end_of_ids());
  const Field vocab = model.at("vocab");
  for (const Value& entry : vocab.value().list()) {
    const std::string& spelling = entry.list()[0].text();
    scores_.push_back(entry.list()[1].number());
    size_t& longest = longest_by_first_byte_[static_cast<uint8_t>(spelling[0])];
    longest = std::max(longest, spelling.size());
  }
  unknown_score_ = std::ranges::min(scores_) - kUnknownPenalty;
}

// Viterbi's search. Of paths with equal scores the first found stays, which has the longer last token.
std::vector<std::string_view> Unigram::best_parts(std::string_view piece) const {
  thread_local std::vector<Path> best;
  best.assign(piece.size() + 1, {});
  for (size_t start = 0, next = 0; start < piece.size(); start = next) {
    const auto offer = [&](size_t end, Token token, double own_score) {
      const double score = best[start].score + own_score;
      if (best[end].token == kNoToken || score > best[end].score) best[end] = {score, start, token};
    };
    next_code_point(piece, next);
    if (!vocabulary_.find(piece.substr(start, next - start))) offer(next, unknown_, unknown_score_);
    const size_t longest = longest_by_first_byte_[static_cast<uint8_t>(piece[start])];
    for (size_t end = start; end < std::min(piece.size(), start + longest);) {
      next_code_point(piece, end);
      if (const auto token = vocabulary_.find(piece.substr(start, end - start)))
        offer(end, *token, scores_[*token]);
    }
  }

  std::vector<std::string_view> parts;
  for (size_t end = piece.size(), start = 0; end > 0; end = start) {
    start = best[end].start;
    while (best[end].token == unknown_ && best[start].token == unknown_) start = best[start].start;
    parts.push_back(piece.substr(start, end - start));
  }
  std::ranges::reverse(parts);
  return parts;
}

void Unigram::encode(std::string_view piece, std::vector<Token>& tokens) const {
  cache_.encode(piece, tokens, [&] {
    for (const std::string_view part : best_parts(piece)) {
      const auto token = vocabulary_.find(part);
      if (!token && bytes_.can_spell(part)) {
        bytes_.spell(part, tokens);
      } else {
        tokens.push_back(token.value_or(unknown_));
      }
    }
  });
}

std::vector<size_t> Unigram::lengths_of(std::string_view piece, const std::vector<Token>& tokens) const {
  std::vector<size_t> lengths;
  lengths.reserve(tokens.size());
  for (const std::string_view part : best_parts(piece)) {
    if (!vocabulary_.find(part) && bytes_.can_spell(part)) {
      lengths.insert(lengths.end(), part.size(), 1);
    } else {
      lengths.push_back(part.size());
    }
  }
  return lengths;
}

}  // namespace assay::tokenizer
