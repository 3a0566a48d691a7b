#include "engine/tokenizer/characters.h"

#include <unicode/uchar.h>
#include <unicode/uniset.h>

#include "base/error.h"
#include "base/text.h"

namespace assay::tokenizer {
namespace {

class CharacterSet {
 public:
  explicit CharacterSet(const char* pattern) {
    UErrorCode status = U_ZERO_ERROR;
    set_.applyPattern(icu::UnicodeString::fromUTF8(pattern), status).freeze();
    if (U_SUCCESS(status)) return;
    throw run_failure({}, std::string("ICU could not list characters: ") + u_errorName(status),
                      "Check that ICU is installed with its data.");
  }

  bool has(char32_t code_point) const { return set_.contains(static_cast<UChar32>(code_point)) != 0; }

 private:
  icu::UnicodeSet set_;
};

}  // namespace

bool is_white(char32_t code_point) { return u_isUWhiteSpace(static_cast<UChar32>(code_point)); }

size_t before_whitespace(std::string_view text, size_t offset, size_t limit) {
  for (size_t next = offset; next > limit && is_white(previous_code_point(text, next));) offset = next;
  return offset;
}

size_t after_whitespace(std::string_view text, size_t offset) {
  for (size_t next = offset; next < text.size() && is_white(next_code_point(text, next));) offset = next;
  return offset;
}

// The reference's categories are Unicode 8's. The single characters below have changed theirs since.

bool is_control(char32_t code_point) {
  static const CharacterSet set(R"([[[:Cc:][:Cf:][:Co:]\uFFFD]&[:age=8.0:]-[\t\n\r]])");
  return set.has(code_point);
}

bool is_ideograph(char32_t code_point) {
  static const CharacterSet set(R"([\u3400-\u4DBF\u4E00-\u9FFF\uF900-\uFAFF\U00020000-\U0002A6DF)"
                                R"(\U0002A700-\U0002B81F\U0002B920-\U0002CEAF\U0002F800-\U0002FA1F])");
  return set.has(code_point);
}

bool is_accent(char32_t code_point) {
  static const CharacterSet set(R"([[[:Mn:]\u1734\U0001171E]&[:age=8.0:]-[\u1885\u1886\uA9BD\U000111C9]])");
  return set.has(code_point);
}

bool is_punctuation(char32_t code_point) {
  static const CharacterSet set(R"([[[:P:][[:S:]&[:ASCII:]]\u166D\U000111C9]&[:age=8.0:]])");
  return set.has(code_point);
}

}  // namespace assay::tokenizer
