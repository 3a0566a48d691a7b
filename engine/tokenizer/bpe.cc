#include "engine/tokenizer/bpe.h"

#include <algorithm>
#include <queue>

#include "base/json.h"
#include "base/text.h"
#include "engine/tokenizer/byte_alphabet.h"
#include "engine/tokenizer/metaspace.h"

namespace assay::tokenizer {
namespace {

// A node of a doubly linked list in an array. Both ends of the list, and merged nodes, hold `kNoToken`.
struct Symbol {
  Token token;
  size_t previous;
  size_t next;
};

// A merge that was possible when it was queued. The lowest rank goes first, then the leftmost.
struct Candidate {
  uint32_t rank;
  size_t position;
  Token result;

  bool operator>(const Candidate& other) const {
    return rank != other.rank ? rank > other.rank : position > other.position;
  }
};

uint64_t pair_key(Token left, Token right) {
  return static_cast<uint64_t>(left) << 32 | static_cast<uint32_t>(right);
}

void refuse_other_variants(const Field& model, bool byte_level) {
  const auto refuse_if = [&](bool used, std::string_view key) {
    if (!used) return;
    const Field option = model.at(key);
    throw option.error(
        option.name() + " is set, which is not supported",
        "Use a model with byte-level BPE, such as Llama 3, or with SentencePiece's, such as Gemma.");
  };
  refuse_if(byte_level && model.boolean_or("byte_fallback", false), "byte_fallback");
  refuse_if(model.number_or("dropout", 0) != 0, "dropout");
  for (const char* affix : {"continuing_subword_prefix", "end_of_word_suffix"}) {
    refuse_if(!model.text_or(affix, "").empty(), affix);
  }
}

const Value::List& list_of(const Field& merges) {
  if (merges.value().is_list()) return merges.value().list();
  throw merges.error(merges.name() + " is " + std::string(describe(merges.value().kind())),
                     "Make it a list.");
}

// Files write a merge as "a b" or as ["a", "b"].
std::optional<std::pair<std::string_view, std::string_view>> halves_of(const Value& merge) {
  if (merge.is_text() && std::ranges::count(merge.text(), ' ') == 1) {
    const std::string_view text = merge.text();
    const size_t space = text.find(' ');
    return {{text.substr(0, space), text.substr(space + 1)}};
  }
  if (merge.is_list() && merge.list().size() == 2 && std::ranges::all_of(merge.list(), &Value::is_text)) {
    return {{merge.list()[0].text(), merge.list()[1].text()}};
  }
  return std::nullopt;
}

}  // namespace

Bpe::Bpe(const Field& model, const Vocabulary& vocabulary, bool byte_level)
    : vocabulary_(vocabulary),
      byte_level_(byte_level),
      whole_pieces_first_(model.boolean_or("ignore_merges", false)),
      fuse_unknown_(model.boolean_or("fuse_unk", false)),
      fallback_(model, vocabulary),
      merges_(list_of(model.at("merges")).size()) {
  refuse_other_variants(model, byte_level);
  if (byte_level) read_bytes();
  read_unknown(model);
  read_merges(model.at("merges"));
  if (!byte_level && !whole_pieces_first_) find_joiners();
}

void Bpe::read_bytes() {
  for (size_t byte = 0; byte < byte_tokens_.size(); ++byte) {
    std::string spelling;
    append_spelling(std::string(1, static_cast<char>(byte)), spelling);
    byte_tokens_[byte] = vocabulary_.find(spelling);
  }
}

void Bpe::read_unknown(const Field& model) {
  const auto unknown = model.find("unk_token");
  if (!unknown && !byte_level_ && !model.boolean_or("byte_fallback", false)) {
    throw model.error(
        "'pre_tokenizer' has no ByteLevel step, and 'model' has neither 'byte_fallback' nor 'unk_token'",
        "Restore the model's own tokenizer.json: with this one, rare characters would be lost.");
  }
  // With every byte known it is never needed, and some such files name one that they lack.
  if (!unknown || fallback_.can_spell_anything() ||
      std::ranges::all_of(byte_tokens_, &std::optional<Token>::has_value))
    return;
  unknown_ = vocabulary_.find(unknown->text());
  if (!unknown_) {
    throw unknown->error(unknown->name() + " is " + excerpt(unknown->text()) + ", which the vocabulary lacks",
                         "Name a token of the vocabulary, or make it null.");
  }
}

void Bpe::read_merges(const Field& merges) {
  const auto id_of = [&](std::string_view spelling) {
    if (const auto id = vocabulary_.find(spelling)) return *id;
    throw merges.error(merges.name() + " needs " + excerpt(spelling) + ", which the vocabulary lacks",
                       "Use the vocabulary and the merges of one tokenizer.");
  };
  uint32_t rank = 0;
  std::string joined;
  for (const Value& merge : list_of(merges)) {
    if (merge.is_text() && merge.text().starts_with("#version")) continue;  // the header of a merges.txt
    const auto halves = halves_of(merge);
    if (!halves) {
      throw merges.error(merges.name() + " has " + excerpt(to_json(merge)) + ", which is not two tokens",
                         R"(Write each merge as "a b" or as ["a", "b"].)");
    }
    const Token left = id_of(halves->first);
    const Token right = id_of(halves->second);
    joined.assign(halves->first).append(halves->second);
    merges_.assign(pair_key(left, right), {rank++, id_of(joined)});
  }
}

void Bpe::find_joiners() {
  cuts_words_ = vocabulary_.find(kSpaceMark).has_value();
  for (Token id = 0; id < vocabulary_.end_of_ids(); ++id) {
    const std::string_view spelling = vocabulary_.spelling_of(id);
    for (size_t at = 0; (at = spelling.find(kSpaceMark, at + 1)) != std::string_view::npos;) {
      size_t before = at;
      joiners_.insert(previous_code_point(spelling, before));
    }
  }
}

// With SentencePiece a piece is often the whole text. It can be cut where no token could reach across, and
// then the cache has most of its words.
std::string_view Bpe::first_word(std::string_view piece) const {
  if (!cuts_words_) return piece;
  for (size_t at = 0; (at = piece.find(kSpaceMark, at + 1)) != std::string_view::npos;) {
    size_t before = at;
    if (!joiners_.contains(previous_code_point(piece, before)) &&
        vocabulary_.find(piece.substr(before, at - before)))
      return piece.substr(0, at);
  }
  return piece;
}

void Bpe::encode(std::string_view piece, std::vector<Token>& tokens) const {
  while (!piece.empty()) {
    const std::string_view word = first_word(piece);
    cache_.encode(word, tokens, [&] { encode_afresh(word, tokens); });
    piece.remove_prefix(word.size());
  }
}

void Bpe::encode_afresh(std::string_view piece, std::vector<Token>& tokens) const {
  if (whole_pieces_first_) {
    thread_local std::string spelling;
    spelling.clear();
    if (byte_level_) append_spelling(piece, spelling);
    if (const auto whole = vocabulary_.find(byte_level_ ? spelling : piece)) return tokens.push_back(*whole);
  }
  const size_t start = tokens.size();
  if (byte_level_) {
    append_byte_tokens(piece, tokens);
  } else {
    append_character_tokens(piece, tokens);
  }
  merge_from(start, tokens);
}

// Without an unknown token, the reference drops a byte that has none of its own, and its neighbours may
// merge.
void Bpe::append_byte_tokens(std::string_view piece, std::vector<Token>& tokens) const {
  bool after_unknown = false;
  for (const char byte : piece) {
    const std::optional<Token> token = byte_tokens_[static_cast<uint8_t>(byte)];
    if (token) {
      tokens.push_back(*token);
    } else if (unknown_ && !(fuse_unknown_ && after_unknown)) {
      tokens.push_back(*unknown_);
    }
    after_unknown = !token;
  }
}

// As in the reference, the unknown token waits for the next character that is not spelled in bytes.
void Bpe::append_character_tokens(std::string_view piece, std::vector<Token>& tokens) const {
  std::optional<Token> waiting;
  for (size_t begin = 0, end = 0; end < piece.size(); begin = end) {
    next_code_point(piece, end);
    const std::string_view character = piece.substr(begin, end - begin);
    const auto token = vocabulary_.find(character);
    if (!token && fallback_.can_spell(character)) {
      fallback_.spell(character, tokens);
      continue;
    }
    if (waiting && (token || !fuse_unknown_)) tokens.push_back(*waiting);
    if (token) tokens.push_back(*token);
    waiting = token ? std::nullopt : unknown_;
  }
  if (waiting) tokens.push_back(*waiting);
}

// Of the characters at the text's start that one unknown token stands for.
size_t Bpe::unknown_length(std::string_view text) const {
  size_t length = 0;
  for (size_t end = 0; end < text.size() && (length == 0 || fuse_unknown_); length = end) {
    next_code_point(text, end);
    const std::string_view character = text.substr(length, end - length);
    if (vocabulary_.find(character) || fallback_.can_spell(character)) break;
  }
  return length;
}

std::vector<size_t> Bpe::lengths_of(std::string_view piece, const std::vector<Token>& tokens) const {
  const auto length_of = [&](Token token) -> size_t {
    const std::string_view spelling = vocabulary_.spelling_of(token);
    if (byte_level_) return count_code_points(spelling);
    if (piece.starts_with(spelling)) return spelling.size();
    return token == unknown_ ? unknown_length(piece) : byte_spelled_by(spelling) ? 1 : spelling.size();
  };
  std::vector<size_t> lengths;
  lengths.reserve(tokens.size());
  for (const Token token : tokens) {
    lengths.push_back(lengths.size() + 1 == tokens.size() ? piece.size()
                                                          : std::min(length_of(token), piece.size()));
    piece.remove_prefix(lengths.back());
  }
  return lengths;
}

// The queue makes this n log n, which matters because a piece can be as long as the text.
void Bpe::merge_from(size_t start, std::vector<Token>& tokens) const {
  thread_local std::vector<Symbol> symbols;
  thread_local std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;

  symbols.assign(1, {kNoToken, 0, 1});
  const auto link = [](Token token) { symbols.push_back({token, symbols.size() - 1, symbols.size() + 1}); };
  std::ranges::for_each(std::span(tokens).subspan(start), link);
  link(kNoToken);

  const auto merge_at = [&](size_t position) {
    return find_merge(symbols[position].token, symbols[symbols[position].next].token);
  };
  const auto offer = [&](size_t position) {
    if (const Merge* merge = merge_at(position)) queue.push({merge->rank, position, merge->result});
  };
  for (size_t position = 1; position + 2 < symbols.size(); ++position) offer(position);

  while (!queue.empty()) {
    const Candidate best = queue.top();
    queue.pop();
    const Merge* merge = merge_at(best.position);
    if (merge == nullptr || merge->result != best.result) continue;  // a neighbour has merged since
    Symbol& left = symbols[best.position];
    Symbol& right = symbols[left.next];
    left = {best.result, left.previous, right.next};
    right.token = kNoToken;
    symbols[left.next].previous = best.position;
    offer(left.previous);
    offer(best.position);
  }

  tokens.resize(start);
  for (const Symbol& symbol : symbols) {
    if (symbol.token != kNoToken) tokens.push_back(symbol.token);
  }
}

const Bpe::Merge* Bpe::find_merge(Token left, Token right) const {
  if (left == kNoToken || right == kNoToken) return nullptr;
  return merges_.find(pair_key(left, right));
}

}  // namespace assay::tokenizer
