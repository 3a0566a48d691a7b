#include "engine/tokenizer/sentence_piece_file.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace assay {
namespace {

Error damaged(const std::filesystem::path& path) {
  return bad_input({path.string()}, "this is not a whole SentencePiece model",
                   "Download it again, or put the model's tokenizer.json beside it.");
}

// Steps through the fields of a Protocol Buffers message.
class Message {
 public:
  Message(std::string_view content, const std::filesystem::path& path) : rest_(content), path_(path) {}

  bool next() {
    enum Encoding : uint64_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };
    if (rest_.empty()) return false;
    const uint64_t tag = take_varint();
    field = tag >> 3;
    number = 0;
    bytes = {};
    switch (tag & 7) {
      case kVarint: number = take_varint(); break;
      case kFixed64: std::memcpy(&number, take(8).data(), 8); break;
      case kDelimited: bytes = take(take_varint()); break;
      case kFixed32: std::memcpy(&number, take(4).data(), 4); break;
      default: throw damaged(path_);
    }
    return true;
  }

  Message inner() const { return {bytes, path_}; }

  uint64_t field = 0;
  uint64_t number = 0;
  std::string_view bytes;

 private:
  std::string_view take(size_t size) {
    if (size > rest_.size()) throw damaged(path_);
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  uint64_t take_varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(take(1).front());
      value |= static_cast<uint64_t>(byte & 0x7F) << shift;
      if (byte < 0x80) return value;
    }
    throw damaged(path_);
  }

  std::string_view rest_;
  const std::filesystem::path& path_;
};

// The numbers of the fields that are read, message by message.
enum : uint64_t { kPiece = 1, kTrainer = 2, kNormalizer = 3 };
enum : uint64_t { kText = 1, kScore = 2, kType = 3 };
enum : uint64_t { kAlgorithm = 3 };
enum : uint64_t { kCharacterMap = 2, kDummyPrefix = 3 };

SentencePiece read_piece(Message message) {
  SentencePiece piece;
  while (message.next()) {
    if (message.field == kText) piece.text = message.bytes;
    if (message.field == kScore) piece.score = std::bit_cast<float>(static_cast<uint32_t>(message.number));
    if (message.field == kType) piece.type = static_cast<SentencePiece::Type>(message.number);
  }
  return piece;
}

bool trains_bpe(Message trainer, const std::filesystem::path& path) {
  enum : uint64_t { kUnigram = 1, kBpe = 2 };
  uint64_t algorithm = kUnigram;
  while (trainer.next()) {
    if (trainer.field == kAlgorithm) algorithm = trainer.number;
  }
  if (algorithm == kUnigram || algorithm == kBpe) return algorithm == kBpe;
  throw bad_input({path.string()}, "a SentencePiece model of whole words or characters is not supported",
                  "Use one of: BPE, Unigram.");
}

}  // namespace

SentencePieceFile::SentencePieceFile(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  bool has_normalizer = false;  // it comes last, so a file that is cut short lacks it
  for (Message model(bytes, path); model.next();) {
    if (model.field == kPiece) {
      const SentencePiece& piece = pieces.emplace_back(read_piece(model.inner()));
      if (std::isnan(piece.score) || mend_utf8(piece.text) != piece.text) throw damaged(path);
    } else if (model.field == kTrainer) {
      is_bpe = trains_bpe(model.inner(), path);
    } else if (model.field == kNormalizer) {
      has_normalizer = true;
      for (Message normalizer = model.inner(); normalizer.next();) {
        if (normalizer.field == kCharacterMap) character_map = normalizer.bytes;
        if (normalizer.field == kDummyPrefix) add_dummy_prefix = normalizer.number != 0;
      }
    }
  }
  if (pieces.empty() || !has_normalizer) throw damaged(path);
}

}  // namespace assay
