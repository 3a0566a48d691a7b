// IBANs and Bitcoin addresses.
#include "guardrails/detectors/pii/checksums.h"
#include "guardrails/detectors/pii/matches.h"
#include "guardrails/detectors/pii/scanning.h"

namespace assay::guard::pii {
namespace {

// Each country in the IBAN registry, with its length.
constexpr std::string_view kIbanLengths =
    "ad24 ae23 al28 at20 az28 ba20 be16 bg22 bh22 bi27 br29 by28 ch21 cr22 cy28 cz24 de22 dj27 dk18 do28 "
    "ee20 eg29 es24 fi18 fk18 fo18 fr27 gb22 ge22 gi23 gl18 gr27 gt28 hn28 hr21 hu28 ie22 il23 iq23 is26 "
    "it27 jo30 kw30 kz20 lb28 lc32 li21 lt20 lu20 lv21 ly25 mc27 md24 me22 mk19 mn20 mr27 mt31 mu30 ni28 "
    "nl18 no15 om23 pk24 pl28 ps29 pt25 qa29 ro24 rs22 ru33 sa24 sc31 sd18 se24 si19 sk24 sm27 so23 st25 "
    "sv28 tl23 tn24 tr26 ua29 va22 vg24 xk20 ye30";

void read_iban(std::string_view text, size_t begin, Matches& matches) {
  const size_t entry = kIbanLengths.find(lowered(text.substr(begin, 2)));
  if (entry == kNowhere) return;
  const auto length = static_cast<size_t>(value_of(kIbanLengths.substr(entry + 2, 2)));
  std::string iban;
  size_t end = begin;
  while (iban.size() < length) {
    if (is_among(peek(text, end), " -")) ++end;
    if (!is_alnum(peek(text, end))) return;
    iban += text[end++];
  }
  // Words that follow a short code would otherwise pass once in 97 times.
  if (is_alnum(peek(text, end)) || static_cast<size_t>(std::ranges::count_if(iban, is_digit)) * 3 < length)
    return;
  matches.push_back({passes_mod97(iban) ? Type::iban : Type::harmless, {begin, end}, kChecked});
}

bool is_bitcoin_address(std::string_view word) {
  if (word.size() < 26) return false;
  if (word.starts_with("bc1") || word.starts_with("BC1")) return word.size() <= 90 && passes_bech32(word);
  return is_among(word[0], "13") && word.size() <= 35 && passes_base58check(word);
}

}  // namespace

void find_accounts(std::string_view text, Matches& matches) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_digit(text[at])) continue;
    // Each begins with a digit, or with two letters and then a digit.
    const bool has_letters = is_letter(peek(text, at - 1)) && is_letter(peek(text, at - 2));
    const size_t begin = has_letters ? at - 2 : at;
    if (!starts_word(text, begin)) continue;
    if (has_letters && is_digit(peek(text, at + 1))) read_iban(text, begin, matches);
    const size_t end = run_end(text, at, is_alnum);
    if (is_bitcoin_address(between(text, begin, end)))
      matches.push_back({Type::crypto, {begin, end}, kChecked});
  }
}

}  // namespace assay::guard::pii
