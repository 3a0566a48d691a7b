// Cards and national numbers.
#include "guardrails/detectors/pii/checksums.h"
#include "guardrails/detectors/pii/numbers.h"
#include "guardrails/detectors/pii/scanning.h"

namespace assay::guard::pii {
namespace {

struct Issuer {
  int first, last;  // of the leading four digits
  size_t shortest, longest;
};

constexpr Issuer kIssuers[] = {
    {1800, 1800, 15, 15}, {2131, 2131, 15, 15}, {3500, 3599, 16, 19},  // JCB
    {2200, 2205, 16, 19},                                              // Mir
    {2221, 2720, 16, 16}, {5100, 5599, 16, 16},                        // Mastercard
    {3000, 3099, 14, 19}, {3600, 3699, 14, 19}, {3800, 3999, 14, 19},  // Diners Club
    {3400, 3499, 15, 15}, {3700, 3799, 15, 15},                        // American Express
    {4000, 4999, 13, 13}, {4000, 4999, 16, 16}, {4000, 4999, 19, 19},  // Visa
    {5000, 5099, 12, 19}, {5600, 6999, 12, 19}, {604, 604, 12, 19},    // Maestro, Discover, UnionPay
    {8100, 8299, 16, 16}, {9792, 9792, 16, 16},                        // RuPay, Troy
};

// One number in ten or eleven passes each of these checks, so each needs its word.
struct Scheme {
  Type type;
  Cue cue;
  size_t length;
  bool (*passes)(std::string_view digits);
};

constexpr Scheme kSchemes[] = {
    {Type::us_npi, Cue::npi, 10,
     [](std::string_view digits) {
       return is_among(digits[0], "12") && passes_luhn("80840" + std::string(digits));
     }},
    {Type::ca_sin, Cue::sin, 9, passes_luhn},
    {Type::aba_routing, Cue::routing, 9,
     [](std::string_view digits) {
       return passes_weights(digits, {3, 7, 1, 3, 7, 1, 3, 7, 1}, 10);
     }},
    {Type::uk_nhs, Cue::nhs, 10,
     [](std::string_view digits) {
       return passes_weights(digits, {10, 9, 8, 7, 6, 5, 4, 3, 2, 1}, 11);
     }},
    {Type::pl_pesel, Cue::pesel, 11,
     [](std::string_view digits) {
       return passes_weights(digits, {1, 3, 7, 9, 1, 3, 7, 9, 1, 3, 1}, 10);
     }},
    {Type::au_tfn, Cue::tfn, 9,
     [](std::string_view digits) {
       return passes_weights(digits, {1, 4, 3, 7, 5, 8, 6, 9, 10}, 11);
     }},
    {Type::in_aadhaar, Cue::aadhaar, 12,
     [](std::string_view digits) { return digits[0] >= '2' && passes_verhoeff(digits); }},
};

// Each of these scores a number as one type, or gives 0.

double card_score(const Number& number, const Context& context) {
  const std::string& digits = number.digits;
  if (digits.size() < 12) return 0;
  if (!number.is_bare() && (number.groups[0].size() != 4 || number.groups[1].size() < 3)) return 0;
  if (number.groups.size() == 2 && number.layout[4] == '.') return 0;
  // An unknown issuer needs a label, and must not be a time in milliseconds.
  if (!is_card(digits))
    return context.label == Cue::card && digits.size() >= 14 && passes_luhn(digits) ? kLikely : 0;
  if (context.has(Cue::card) && context.label != Cue::reference) return kChecked;
  // Twelve digits are more often a barcode or a phone number.
  const bool is_doubtful = (digits.size() == 12 && number.is_bare()) || context.label == Cue::phone ||
                           (context.label == Cue::reference && number.grouping() != "#### #### #### ####");
  return is_doubtful ? kPossible : kChecked;
}

double ssn_score(const Number& number, const Context& context) {
  const std::string_view digits = number.digits;
  if (digits.size() != 9 || digits.starts_with("000") || digits.starts_with("666") ||
      digits.substr(3, 2) == "00" || digits.ends_with("0000"))
    return 0;
  const bool is_grouped = number.grouping() == "### ## ####";
  if (!is_grouped && !number.is_bare()) return 0;
  if (context.label == Cue::reference || context.label == Cue::phone) return kPossible;
  // "Security" and "social" mean other things too, so bare digits need one as their label.
  if (context.label == Cue::ssn || (is_grouped && context.has(Cue::ssn))) return kDistinctive;
  // From 900 they are taxpayers' numbers, not social security numbers.
  if (is_grouped) return digits[0] == '9' ? kPossible : kDistinctive;
  return context.has(Cue::ssn) && context.label == Cue::none && !digits.ends_with("000") ? kLikely : 0;
}

std::optional<Match> read_nif(std::string_view text, const Number& number, const Context& context) {
  constexpr std::string_view kLetters = "trwagmyfpdxbnjzsqvhlcke";
  if (!is_among(number.layout, {"########", "##.###.###"})) return std::nullopt;
  const size_t at = number.span.end + (is_among(peek(text, number.span.end), "- ") ? 1 : 0);
  const char letter = peek(text, at);
  if (lower(letter) != kLetters[value_of(number.digits) % kLetters.size()] || is_alnum(peek(text, at + 1)))
    return std::nullopt;
  const bool is_plain = is_upper(letter) && text[at - 1] != ' ' && context.label != Cue::reference;
  if (!is_plain && !context.has(Cue::nif)) return std::nullopt;
  return Match{Type::es_nif, {number.span.begin, at + 1}, kChecked};
}

}  // namespace

bool is_card(std::string_view digits) {
  const int prefix = value_of(digits.substr(0, 4));
  const auto issues = [&](const Issuer& issuer) {
    return prefix >= issuer.first && prefix <= issuer.last && digits.size() >= issuer.shortest &&
           digits.size() <= issuer.longest;
  };
  return std::ranges::any_of(kIssuers, issues) && passes_luhn(digits);
}

std::optional<Match> read_identifier(std::string_view text, const Number& number, const Context& context) {
  if (number.layout.find_first_of("+(/") != kNowhere ||
      number.digits.find_first_not_of(number.digits[0]) == kNowhere)
    return std::nullopt;
  if (const std::optional<Match> nif = read_nif(text, number, context)) return nif;
  std::optional<Match> best;
  const auto consider = [&](Type type, double score) {
    if (score > (best ? best->score : 0)) best = Match{type, number.span, score};
  };
  for (const Scheme& scheme : kSchemes) {
    if (number.digits.size() != scheme.length || !context.has(scheme.cue) || !scheme.passes(number.digits))
      continue;
    consider(scheme.type, context.label == scheme.cue  ? kChecked
                          : context.label == Cue::none ? kLikely
                                                       : kPossible);
  }
  consider(Type::credit_card, card_score(number, context));
  consider(Type::us_ssn, ssn_score(number, context));
  return best;
}

}  // namespace assay::guard::pii
