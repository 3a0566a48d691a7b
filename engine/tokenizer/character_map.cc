#include "engine/tokenizer/character_map.h"

#include <unicode/brkiter.h>

#include <cstring>
#include <memory>

#include "base/text.h"

namespace assay::tokenizer {
namespace {

// The reference looks up a grapheme as a whole only if it is shorter than this, in bytes.
constexpr size_t kLongGrapheme = 6;

std::optional<std::string> from_base64(std::string_view text) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  while (text.ends_with('=')) text.remove_suffix(1);
  std::string bytes;
  uint32_t bits = 0;
  int count = 0;
  for (const char digit : text) {
    const size_t value = kDigits.find(digit);
    if (value == std::string_view::npos) return std::nullopt;
    bits = bits << 6 | static_cast<uint32_t>(value);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes += static_cast<char>(bits >> count);
  }
  return bytes;
}

// The fields of a unit of the double array. A leaf holds nothing but its value.
uint32_t label_of(uint32_t unit) { return unit & 0x800000FF; }
uint32_t offset_of(uint32_t unit) { return unit >> 10 << ((unit & 0x200) != 0 ? 8 : 0); }
bool has_leaf(uint32_t unit) { return (unit & 0x100) != 0; }
uint32_t value_of(uint32_t leaf) { return leaf & 0x7FFFFFFF; }

class Graphemes {
 public:
  explicit Graphemes(std::string_view text) : text_(text) {}

  // Of the one that starts there.
  size_t end_of(size_t begin) {
    const auto is_plain = [&](size_t at) {
      return at == text_.size() || (static_cast<uint8_t>(text_[at]) < 0x80 && text_[at] != '\r');
    };
    if (is_plain(begin) && is_plain(begin + 1)) return begin + 1;
    if (breaks_ == nullptr) start();
    return breaks_->following(static_cast<int32_t>(begin));
  }

 private:
  void start() {
    UErrorCode status = U_ZERO_ERROR;
    thread_local const std::unique_ptr<icu::BreakIterator> breaks(
        icu::BreakIterator::createCharacterInstance(icu::Locale::getRoot(), status));
    const icu::LocalUTextPointer text(utext_openUTF8(nullptr, text_.data(), std::ssize(text_), &status));
    if (breaks) breaks->setText(text.getAlias(), status);
    if (!breaks || U_FAILURE(status)) {
      throw run_failure({}, std::string("ICU could not find graphemes: ") + u_errorName(status),
                        "Check that ICU is installed with its data.");
    }
    breaks_ = breaks.get();
  }

  std::string_view text_;
  icu::BreakIterator* breaks_ = nullptr;
};

}  // namespace

CharacterMap::CharacterMap(const Field& step) {
  const Field encoded = step.at("precompiled_charsmap");
  const std::string bytes = from_base64(encoded.text()).value_or("");
  uint32_t size = 0;  // of the trie, which follows it
  if (bytes.size() >= sizeof size) std::memcpy(&size, bytes.data(), sizeof size);
  if (size > 0 && size % sizeof size == 0 && size <= bytes.size() - sizeof size) {
    units_.resize(size / sizeof size);
    std::memcpy(units_.data(), bytes.data() + sizeof size, size);
    values_ = bytes.substr(sizeof size + size);
  }
  if (units_.empty() || mend_utf8(values_) != values_)
    throw encoded.error(encoded.name() + " is damaged", "Restore the model's own tokenizer files.");
}

std::optional<std::string_view> CharacterMap::find(std::string_view text) const {
  size_t node = offset_of(units_.front());
  for (const char character : text) {
    const auto byte = static_cast<uint8_t>(character);
    node ^= byte;
    if (byte == 0 || node >= units_.size() || label_of(units_[node]) != byte) break;
    const uint32_t unit = units_[node];
    node ^= offset_of(unit);
    if (!has_leaf(unit) || node >= units_.size()) continue;
    // In a damaged table it may lie outside the values, or inside a character.
    const size_t start = value_of(units_[node]);
    if (start < values_.size() && !U8_IS_TRAIL(values_[start])) return values_.c_str() + start;
  }
  return std::nullopt;
}

// Unlike SentencePiece, the reference replaces all of a short grapheme when only its start is a key.
TracedText CharacterMap::operator()(const TracedText& from) const {
  const std::string_view text = from.text;
  Graphemes graphemes(text);
  TracedText to;
  const auto replace = [&](std::string_view part) {
    const auto value = find(part);
    if (value) to.replace(from, part, *value);
    return value.has_value();
  };
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = graphemes.end_of(begin);
    if (end - begin < kLongGrapheme && replace(text.substr(begin, end - begin))) continue;
    for (size_t next = begin; next < end; begin = next) {
      next_code_point(text, next);
      const std::string_view character = text.substr(begin, next - begin);
      if (!replace(character)) to.keep(from, character);
    }
  }
  return to;
}

}  // namespace assay::tokenizer
