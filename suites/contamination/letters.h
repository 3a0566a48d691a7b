#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

// A text as its letters and digits alone, with JSON's escapes and HTML's markup read, and case, accents and
// compatibility forms folded. Words follow one another with nothing between, so "don't", "dont" and "don 't"
// read alike.
class Letters {
 public:
  // This many bytes may be read from any word's start.
  static constexpr size_t kPadding = 32;

  Letters() = default;
  explicit Letters(std::string_view source);

  // In place of what it held, and in the same memory.
  void read(std::string_view source);

  std::string_view text() const { return {text_.data(), starts_.back()}; }
  // Each character of a script that is written without spaces is one.
  size_t words() const { return starts_.size() - 1; }
  // In `text`. That of the word after the last is its end.
  size_t start(size_t word) const { return starts_[word]; }
  std::string_view run(size_t word, size_t count) const {
    return {text_.data() + starts_[word], starts_[word + count] - starts_[word]};
  }

  bool is_border(size_t place) const;
  // Where the word that has this place began in the source.
  size_t origin_of(size_t place) const;

 private:
  std::string text_;
  std::vector<uint32_t> starts_ = {0};
  std::vector<uint32_t> origins_;
};

}  // namespace assay
