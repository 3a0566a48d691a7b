#include "engine/tokenizer/byte_alphabet.h"

#include <array>
#include <optional>

#include "base/text.h"

namespace assay::tokenizer {
namespace {

// Bytes that are visible in Latin-1 stand for themselves. The others take the characters from U+0100 up.
constexpr auto kLetterOfByte = [] {
  std::array<char32_t, 256> letters{};
  char32_t spare = 0x100;
  for (char32_t byte = 0; byte < letters.size(); ++byte) {
    const bool visible = (byte >= '!' && byte <= '~') || (byte >= U'¡' && byte != U'\u00AD');
    letters[byte] = visible ? byte : spare++;
  }
  return letters;
}();

// The soft hyphen is the last invisible byte, so it has the highest letter.
constexpr auto kByteOfLetter = [] {
  std::array<std::optional<char>, kLetterOfByte[0xAD] + 1> bytes{};
  for (size_t byte = 0; byte < kLetterOfByte.size(); ++byte) {
    bytes[kLetterOfByte[byte]] = static_cast<char>(byte);
  }
  return bytes;
}();

}  // namespace

void append_spelling(std::string_view bytes, std::string& spelling) {
  for (const char byte : bytes) append_code_point(spelling, kLetterOfByte[static_cast<uint8_t>(byte)]);
}

bool append_bytes(std::string_view spelling, std::string& bytes) {
  for (size_t offset = 0; offset < spelling.size();) {
    const char32_t letter = next_code_point(spelling, offset);
    const auto byte = letter < kByteOfLetter.size() ? kByteOfLetter[letter] : std::nullopt;
    if (!byte) return false;
    bytes += *byte;
  }
  return true;
}

}  // namespace assay::tokenizer
