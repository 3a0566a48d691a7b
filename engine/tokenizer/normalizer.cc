#include "engine/tokenizer/normalizer.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>

#include "base/text.h"
#include "engine/tokenizer/character_map.h"
#include "engine/tokenizer/characters.h"
#include "engine/tokenizer/replacement.h"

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

std::string clean(std::string_view text) {
  std::string cleaned;
  for (size_t offset = 0; offset < text.size();) {
    const char32_t code_point = next_code_point(text, offset);
    if (!is_control(code_point)) append_code_point(cleaned, is_white(code_point) ? U' ' : code_point);
  }
  return cleaned;
}

std::string set_ideographs_apart(std::string_view text) {
  std::string spaced;
  for (size_t begin = 0, end = 0; end < text.size(); begin = end) {
    const std::string_view gap = is_ideograph(next_code_point(text, end)) ? " " : "";
    spaced.append(gap).append(text, begin, end - begin).append(gap);
  }
  return spaced;
}

std::string drop_accents(std::string_view text) {
  std::string plain;
  for (size_t begin = 0, end = 0; end < text.size(); begin = end) {
    if (!is_accent(next_code_point(text, end))) plain.append(text, begin, end - begin);
  }
  return plain;
}

// The Nmt step: control characters go, and several invisible ones become spaces.
std::string clean_for_translation(std::string_view text) {
  constexpr std::u32string_view kSpaces =
      U"\t\n\f\r\u1680\u200B\u200C\u200D\u200E\u200F\u2028\u2029\u2581\uFEFF\uFFFD";
  std::string cleaned;
  for (size_t offset = 0; offset < text.size();) {
    const char32_t code_point = next_code_point(text, offset);
    const bool is_dropped = (code_point > 0 && code_point < ' ') || code_point == 0x7F ||
                            code_point == 0x8F || code_point == 0x9F;
    if (kSpaces.find(code_point) != std::u32string_view::npos) {
      cleaned += ' ';
    } else if (!is_dropped) {
      append_code_point(cleaned, code_point);
    }
  }
  return cleaned;
}

// A character with the marks that follow it. None of the above looks across the end of one.
std::string_view first_cluster(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* widest = icu::Normalizer2::getNFKCInstance(status);
  check(status);
  size_t end = 0;
  next_code_point(text, end);
  for (size_t next = end; next < text.size(); end = next) {
    if (widest->hasBoundaryBefore(static_cast<UChar32>(next_code_point(text, next))) != 0) break;
  }
  return text.substr(0, end);
}

// Makes a step of one of them, which is traced by giving it a cluster at a time.
template <std::string (*rewrite)(std::string_view)>
TracedText by_clusters(const TracedText& from) {
  TracedText whole = {rewrite(from.text)};
  if (from.origins.empty()) return whole;
  if (whole.text == from.text) return from;
  TracedText to;
  for (std::string_view rest = from.text; !rest.empty();) {
    const std::string_view cluster = first_cluster(rest);
    if (const std::string rewritten = rewrite(cluster); rewritten != cluster) {
      to.replace(from, cluster, rewritten);
    } else {
      to.keep(from, cluster);
    }
    rest.remove_prefix(cluster.size());
  }
  return to;
}

template <const icu::Normalizer2* (*form)(UErrorCode&)>
constexpr auto kNormalForm = by_clusters<to_normal_form<form>>;

auto prepending(const Field& step) {
  return [prefix = step.at("prepend").text()](const TracedText& from) {
    TracedText to;
    if (!from.text.empty()) to.insert(from, from.text, prefix);
    to.keep(from, from.text);
    return to;
  };
}

auto stripping(const Field& step) {
  return [left = step.at("strip_left").boolean(),
          right = step.at("strip_right").boolean()](const TracedText& from) {
    const std::string_view text = from.text;
    const size_t begin = left ? after_whitespace(text, 0) : 0;
    const size_t end = right ? before_whitespace(text, text.size(), begin) : text.size();
    TracedText to;
    to.keep(from, text.substr(begin, end - begin));
    return to;
  };
}

}  // namespace

Normalizer::Normalizer(const Field& file) : place_(file.place()) {
  if (const auto normalizer = file.find("normalizer")) read(*normalizer);
}

void Normalizer::read(const Field& step) {
  enum class Kind {
    nfc,
    nfd,
    nfkc,
    nfkd,
    lowercase,
    nmt,
    prepend,
    replace,
    strip,
    precompiled,
    bert,
    sequence
  };
  const Field type = step.at("type");
  switch (static_cast<Kind>(type.one_of({"NFC", "NFD", "NFKC", "NFKD", "Lowercase", "Nmt", "Prepend",
                                         "Replace", "Strip", "Precompiled", "BertNormalizer", "Sequence"}))) {
    case Kind::nfc: steps_.emplace_back(kNormalForm<icu::Normalizer2::getNFCInstance>); break;
    case Kind::nfd: steps_.emplace_back(kNormalForm<icu::Normalizer2::getNFDInstance>); break;
    case Kind::nfkc: steps_.emplace_back(kNormalForm<icu::Normalizer2::getNFKCInstance>); break;
    case Kind::nfkd: steps_.emplace_back(kNormalForm<icu::Normalizer2::getNFKDInstance>); break;
    case Kind::lowercase: steps_.emplace_back(by_clusters<lower_each_character>); break;
    case Kind::nmt: steps_.emplace_back(by_clusters<clean_for_translation>); break;
    case Kind::prepend: steps_.emplace_back(prepending(step)); break;
    case Kind::replace: steps_.emplace_back(Replacement(step)); break;
    case Kind::strip: steps_.emplace_back(stripping(step)); break;
    case Kind::precompiled: steps_.emplace_back(CharacterMap(step)); break;
    case Kind::bert: read_bert(step); break;
    case Kind::sequence:
      for (const Field& inner : step.at("normalizers").items()) read(inner);
  }
}

void Normalizer::read_bert(const Field& step) {
  const bool lowers = step.boolean_or("lowercase", true);
  if (step.boolean_or("clean_text", true)) steps_.emplace_back(by_clusters<clean>);
  if (step.boolean_or("handle_chinese_chars", true)) steps_.emplace_back(by_clusters<set_ideographs_apart>);
  if (step.boolean_or("strip_accents", lowers))
    steps_.insert(steps_.end(), {kNormalForm<icu::Normalizer2::getNFDInstance>, by_clusters<drop_accents>});
  if (lowers) steps_.emplace_back(by_clusters<lower_each_character>);
}

std::string Normalizer::apply(std::string_view text) const {
  return apply(TracedText{std::string(text)}).text;
}

TracedText Normalizer::apply(TracedText traced) const {
  const size_t bytes = traced.text.size();
  for (const auto& step : steps_) {
    traced = step(traced);
    refuse_growth(bytes, traced.text.size(), place_);
  }
  return traced;
}

}  // namespace assay::tokenizer
