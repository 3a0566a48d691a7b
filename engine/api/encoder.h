#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

// What a checkpoint has after its last layer.
enum class EncoderHead { none, sequence, token };

struct EncoderIdentity {
  std::string name;
  std::string revision;
  std::map<std::string, std::string> digests;  // SHA-256 by file name
  std::string instruction_set;                 // or the type of GPU
};

// What an encoder makes of as much of a text as it reads at once. Offsets are in bytes.
struct EncodedWindow {
  size_t begin = 0;
  size_t end = 0;
  std::vector<float> values;
};

// At least one. They overlap, and between them cover the whole text.
using EncodedText = std::vector<EncodedWindow>;

struct Entity {
  std::string type;  // the label without its B- or I-
  size_t begin = 0;
  size_t end = 0;
  float score = 0;
};

struct TokenState {
  std::vector<float> values;
  bool is_marker = false;  // such as [CLS]
};

using TextViews = std::span<const std::string_view>;

// A model that reads a text in both directions. Any thread may call these at any time, and each returns a
// result for each text, whose bits do not depend on the others.
class Encoder {
 public:
  virtual ~Encoder() = default;

  virtual EncoderHead head() const = 0;
  virtual const std::vector<std::string>& labels() const = 0;
  virtual size_t layers() const = 0;
  // May take a while the first time, as it digests the model's files.
  virtual EncoderIdentity identity() const = 0;

  // Of unit length, and pooled as the model's sentence-transformers files say, or else by the mean.
  virtual std::vector<EncodedText> embed(TextViews texts) = 0;
  // The chance of each label. It needs a sequence head.
  virtual std::vector<EncodedText> classify(TextViews texts) = 0;
  // In order, from the whole text. A word takes its first token's label. It needs a token head.
  virtual std::vector<std::vector<Entity>> find_entities(TextViews texts) = 0;
  // After that many layers, for each token of the first window.
  virtual std::vector<std::vector<TokenState>> token_states(TextViews texts, size_t layer) = 0;
};

}  // namespace assay
