#include "engine/tokenizer/normalizer.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>

#include "base/text.h"

namespace assay::tokenizer {
namespace {

void check(UErrorCode status) {
  if (U_SUCCESS(status)) return;
  throw run_failure({}, std::string("ICU could not normalize text: ") + u_errorName(status),
                    "Check that ICU is installed with its data.");
}

// The reference's normalization tables stop at Unicode 9, so it leaves newer characters as they are.
const icu::UnicodeSet& normalized_characters() {
  static const icu::UnicodeSet characters = [] {
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeSet set(u"[:age=9.0:]", status);
    check(status);
    set.freeze();
    return set;
  }();
  return characters;
}

template <const icu::Normalizer2* (*form)(UErrorCode&)>
std::string to_normal_form(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* unfiltered = form(status);
  check(status);
  const icu::StringPiece input(text.data(), static_cast<int32_t>(text.size()));
  if (unfiltered->isNormalizedUTF8(input, status)) return std::string(text);
  std::string normal;
  icu::StringByteSink<std::string> sink(&normal);
  icu::FilteredNormalizer2(*unfiltered, normalized_characters())
      .normalizeUTF8(0, input, sink, nullptr, status);
  check(status);
  return normal;
}

// Unlike `to_lower`, this ignores context, as the reference does: a word's last Σ becomes σ and not ς.
std::string lower_each_character(std::string_view text) {
  std::string lower;
  for (size_t offset = 0; offset < text.size();) {
    const char32_t code_point = next_code_point(text, offset);
    append_code_point(lower, u_tolower(static_cast<UChar32>(code_point)));
    if (code_point == U'İ') lower += "\u0307";  // the only capital that becomes two characters
  }
  return lower;
}

}  // namespace

Normalizer::Normalizer(const Field& file) {
  if (const auto normalizer = file.find("normalizer")) read(*normalizer);
}

void Normalizer::read(const Field& step) {
  enum class Kind { nfc, nfd, nfkc, nfkd, lowercase, sequence };
  switch (
      static_cast<Kind>(step.at("type").one_of({"NFC", "NFD", "NFKC", "NFKD", "Lowercase", "Sequence"}))) {
    case Kind::nfc: steps_.emplace_back(to_normal_form<icu::Normalizer2::getNFCInstance>); break;
    case Kind::nfd: steps_.emplace_back(to_normal_form<icu::Normalizer2::getNFDInstance>); break;
    case Kind::nfkc: steps_.emplace_back(to_normal_form<icu::Normalizer2::getNFKCInstance>); break;
    case Kind::nfkd: steps_.emplace_back(to_normal_form<icu::Normalizer2::getNFKDInstance>); break;
    case Kind::lowercase: steps_.emplace_back(lower_each_character); break;
    case Kind::sequence:
      for (const Field& inner : step.at("normalizers").items()) read(inner);
  }
}

std::string Normalizer::apply(std::string_view text) const {
  std::string normal(text);
  for (const auto& step : steps_) normal = step(normal);
  return normal;
}

}  // namespace assay::tokenizer
