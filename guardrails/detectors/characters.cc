#include "guardrails/detectors/characters.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uspoof.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "base/text.h"

namespace assay::guard {
namespace {

// Letters that pass for ASCII ones, though Unicode's confusables end elsewhere: small capitals, the Cyrillic
// and Greek letters that look like those, and letters with a stroke.
constexpr std::u32string_view kLookAlikes =
    U"ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢвкмнтпиєεηκτχωμøØł"
    U"Ł"
    U"đ"
    U"Đ";
constexpr std::string_view kTheirLetters = "abcdefghijklmnopqrstuvwyzbkmhtnueenktxwuoOlLdD";
static_assert(kLookAlikes.size() == kTheirLetters.size());

constexpr char32_t kBlankBraille = 0x2800;

void check(UErrorCode status) {
  if (U_SUCCESS(status)) return;
  throw run_failure({}, std::string("ICU could not fold a character: ") + u_errorName(status),
                    "Check that ICU is installed with its data.");
}

template <const icu::Normalizer2* (*form)(UErrorCode&)>
std::string normalized(char32_t code_point) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = form(status);
  check(status);
  std::string text;
  return normalizer->normalize(icu::UnicodeString(static_cast<UChar32>(code_point)), status)
      .toUTF8String(text);
}

std::string skeleton_of(char32_t code_point) {
  UErrorCode status = U_ZERO_ERROR;
  static const icu::LocalUSpoofCheckerPointer checker(uspoof_open(&status));
  icu::UnicodeString skeleton;
  uspoof_getSkeletonUnicodeString(checker.getAlias(), 0, icu::UnicodeString(static_cast<UChar32>(code_point)),
                                  skeleton, &status);
  check(status);
  std::string text;
  return skeleton.toUTF8String(text);
}

// 0 unless it is a digit, a space, a dash or a quote.
char plain_symbol(char32_t code_point) {
  const auto character = static_cast<UChar32>(code_point);
  if (const int32_t digit = u_charDigitValue(character); digit >= 0) return static_cast<char>('0' + digit);
  if (code_point == 0x85 || code_point == 0x2028 || code_point == 0x2029) return '\n';
  if (u_isUWhiteSpace(character) || code_point == kBlankBraille) return ' ';
  if (u_hasBinaryProperty(character, UCHAR_DASH)) return '-';
  if (code_point == U'‘' || code_point == U'’' || code_point == U'ʼ') return '\'';
  return code_point == U'“' || code_point == U'”' || code_point == U'„' ? '"' : '\0';
}

// 0 unless it is a letter that passes for an ASCII one.
char look_alike(char32_t code_point) {
  if (const size_t known = kLookAlikes.find(code_point); known != std::u32string_view::npos)
    return kTheirLetters[known];
  const auto character = static_cast<UChar32>(code_point);
  if (!u_isUUppercase(character) && !u_isULowercase(character)) return '\0';
  const std::string skeleton = skeleton_of(code_point);
  // Skeletons spell m as rn, and I as l.
  if (skeleton == "rn") return 'm';
  if (skeleton == "l" && u_isUUppercase(character)) return 'I';
  return skeleton.size() == 1 && u_isalpha(skeleton[0]) ? skeleton[0] : '\0';
}

std::string fold(std::string_view text, Folding folding) {
  std::string result;
  for (size_t offset = 0; offset < text.size();) {
    const char32_t code_point = next_code_point(text, offset);
    if (folding == Folding::latin && (U_GET_GC_MASK(code_point) & (U_GC_MN_MASK | U_GC_ME_MASK)) != 0)
      continue;
    char plain = code_point < 0x80 ? '\0' : plain_symbol(code_point);
    if (code_point >= 0x80 && plain == 0 && folding == Folding::latin) plain = look_alike(code_point);
    append_code_point(result, plain != 0 ? static_cast<char32_t>(plain) : code_point);
  }
  return result;
}

FoldedCharacter fold_afresh(char32_t code_point) {
  if (u_hasBinaryProperty(static_cast<UChar32>(code_point), UCHAR_DEFAULT_IGNORABLE_CODE_POINT) ||
      (u_iscntrl(static_cast<UChar32>(code_point)) && plain_symbol(code_point) == 0))
    return {.is_invisible = true};
  // As letters, these would join the name that they follow.
  if (code_point == U'™' || code_point == U'℠') return {"®", "®"};
  // Decomposing would turn the lunate sigma, which looks like c, into one that does not.
  const char alike = code_point == U'ϲ' ? 'c' : code_point == U'Ϲ' ? 'C' : '\0';
  return {fold(normalized<icu::Normalizer2::getNFKCInstance>(code_point), Folding::visible),
          alike != 0 ? std::string(1, alike)
                     : fold(normalized<icu::Normalizer2::getNFKDInstance>(code_point), Folding::latin)};
}

}  // namespace

// ICU takes microseconds for each, so they are kept, in pages that are filled when a text first touches them.
const FoldedCharacter& fold_character(char32_t code_point) {
  constexpr size_t kPageSize = 64;
  constexpr char32_t kEnd = 0x110000;
  using Page = std::array<FoldedCharacter, kPageSize>;
  static std::array<std::atomic<const Page*>, kEnd / kPageSize> pages;
  static std::mutex filling;
  static std::vector<std::unique_ptr<Page>> owned;

  std::atomic<const Page*>& page = pages[code_point / kPageSize];
  if (page.load(std::memory_order_acquire) == nullptr) {
    const std::scoped_lock lock(filling);
    if (page.load() == nullptr) {
      Page& fresh = *owned.emplace_back(std::make_unique<Page>());
      for (char32_t i = 0; i < kPageSize; ++i)
        fresh[i] = fold_afresh(code_point - code_point % kPageSize + i);
      page = &fresh;
    }
  }
  return (*page.load(std::memory_order_acquire))[code_point % kPageSize];
}

}  // namespace assay::guard
