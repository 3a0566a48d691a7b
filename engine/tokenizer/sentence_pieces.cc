#include "engine/tokenizer/sentence_pieces.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "engine/tokenizer/flat_map.h"
#include "engine/tokenizer/metaspace.h"

namespace assay {
namespace {

using Type = SentencePiece::Type;
using tokenizer::kSpaceMark;

// In bytes. The trainer makes none of over 512 characters, and the work grows with the square of this.
constexpr size_t kLongestMerged = 2048;

// SentencePiece joins whichever neighbours make the piece with the highest score. So each way to cut a piece
// in two is a merge. Among equals the longest go first, which is nearest to its choice of the leftmost.
Value merges_of(std::span<const SentencePiece> pieces) {
  std::vector<const SentencePiece*> words;
  tokenizer::FlatMap<std::string_view, bool> known(pieces.size());
  for (const SentencePiece& piece : pieces) {
    if (piece.type != Type::normal && piece.type != Type::user_defined) continue;
    if (piece.text.size() <= kLongestMerged) words.push_back(&piece);
    known.assign(piece.text, true);
  }

  struct Merge {
    float score;
    uint32_t left;  // in bytes
    uint32_t right;
    const char* text;
  };
  std::vector<Merge> merges;
  for (const SentencePiece* word : words) {
    const std::string_view text = word->text;
    for (size_t cut = 0; cut < text.size();) {
      next_code_point(text, cut);
      if (cut == text.size() || !known.find(text.substr(0, cut)) || !known.find(text.substr(cut))) continue;
      merges.push_back(
          {word->score, static_cast<uint32_t>(cut), static_cast<uint32_t>(text.size() - cut), text.data()});
    }
  }
  std::ranges::stable_sort(merges, std::greater(), [](const Merge& merge) {
    return std::tuple(merge.score, merge.left, merge.right);
  });

  Value::List written;
  written.reserve(merges.size());
  for (const auto& [score, left, right, start] : merges) {
    std::string text(start, left + right);
    // The older form takes a third of the memory, but cannot hold a space.
    if (text.find(' ') == std::string::npos) {
      written.emplace_back(std::move(text.insert(left, " ")));
    } else {
      written.emplace_back(Value::List{text.substr(0, left), text.substr(left)});
    }
  }
  return written;
}

Value replacing(std::string_view text, std::string_view with) {
  return Value::Map{{"type", "Replace"}, {"pattern", Value::Map{{"String", text}}}, {"content", with}};
}

}  // namespace

Value describe_frame(std::optional<Token> bos, std::optional<Token> eos) {
  Value::List parts;
  Value::Map specials;
  const auto add = [&](const char* name, std::optional<Token> id) {
    if (!id) return;
    parts.emplace_back(Value::Map{{"SpecialToken", Value::Map{{"id", name}}}});
    specials.emplace_back(name, Value::Map{{"ids", Value::List{*id}}});
  };
  add("bos", bos);
  parts.emplace_back(Value::Map{{"Sequence", Value::Map{{"id", "A"}}}});
  add("eos", eos);
  return Value::Map{{"type", "TemplateProcessing"}, {"single", parts}, {"special_tokens", specials}};
}

Value describe_vocabulary(std::span<const SentencePiece> pieces) {
  Value::Map vocab;
  vocab.reserve(pieces.size());
  for (const SentencePiece& piece : pieces) vocab.emplace_back(piece.text, vocab.size());
  return vocab;
}

Value describe_added_tokens(std::span<const SentencePiece> pieces) {
  Value::List added;
  for (const auto& [text, score, type] : pieces) {
    if (type != Type::unknown && type != Type::control && type != Type::user_defined) continue;
    added.emplace_back(
        Value::Map{{"content", text}, {"special", type != Type::user_defined}, {"normalized", false}});
  }
  return added;
}

Value describe_sentence_piece_bpe(std::span<const SentencePiece> pieces,
                                  const SentencePieceOptions& options) {
  const auto unknown = std::ranges::find(pieces, Type::unknown, &SentencePiece::type);
  Value::List normalizers = {replacing(" ", kSpaceMark)};
  Value::List decoders = {replacing(kSpaceMark, " "), Value::Map{{"type", "ByteFallback"}},
                          Value::Map{{"type", "Fuse"}}};
  if (options.add_dummy_prefix) {
    normalizers.emplace_back(Value::Map{{"type", "Prepend"}, {"prepend", kSpaceMark}});
    decoders.emplace_back(Value::Map{{"type", "Strip"}, {"content", " "}, {"start", 1}, {"stop", 0}});
  }
  return Value::Map{
      {"added_tokens", describe_added_tokens(pieces)},
      {"normalizer", Value::Map{{"type", "Sequence"}, {"normalizers", normalizers}}},
      {"post_processor", describe_frame(options.bos, options.eos)},
      {"decoder", Value::Map{{"type", "Sequence"}, {"decoders", decoders}}},
      {"model", Value::Map{{"type", "BPE"},
                           {"unk_token", unknown == pieces.end() ? Value() : Value(unknown->text)},
                           {"fuse_unk", true},
                           {"byte_fallback", true},
                           {"vocab", describe_vocabulary(pieces)},
                           {"merges", merges_of(pieces)}}}};
}

}  // namespace assay
