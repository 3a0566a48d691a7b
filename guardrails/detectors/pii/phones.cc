// A phone number has no checksum. It is known by its dialling code, its grouping or the words around it.
#include "guardrails/detectors/pii/numbers.h"
#include "guardrails/detectors/pii/scanning.h"

namespace assay::guard::pii {
namespace {

constexpr size_t kMostDigits = 15;  // E.164

bool is_year(std::string_view group) {
  return group.size() == 4 && value_of(group) >= 1000 && value_of(group) < 2100;
}

bool is_day_and_month(std::string_view one, std::string_view other) {
  if (one.size() > 2 || other.size() > 2) return false;
  const int least = std::min(value_of(one), value_of(other));
  return least >= 1 && least <= 12 && std::max(value_of(one), value_of(other)) <= 31;
}

// A date, perhaps with a time, a range of years, or seconds since 1970.
bool is_time(const Number& number) {
  const auto& groups = number.groups;
  const std::string_view first = groups[0];
  if (first.size() >= 8 && (first.starts_with("19") || first.starts_with("20")) && first.size() % 2 == 0 &&
      is_day_and_month(first.substr(4, 2), first.substr(6, 2)))
    return true;
  if (groups.size() == 1) return first[0] == '1' && (first.size() == 10 || first.size() == 13);
  if (groups.size() == 2) return is_year(first) && is_year(groups[1]);
  return (is_year(first) && is_day_and_month(groups[1], groups[2])) ||
         (is_year(groups[2]) && is_day_and_month(first, groups[1])) || std::ranges::all_of(groups, is_year);
}

bool is_decimal(const Number& number) {
  const auto points = std::ranges::count(number.layout, '.');
  if (points == 0) return false;
  return points == 1 ||
         (number.layout[0] != '+' && number.grouping().empty() && number.layout.find('(') == kNowhere);
}

bool is_in_thousands(const Number& number) {
  return number.groups.size() > 1 && number.groups[0].size() <= 3 && number.digits[0] != '0' &&
         number.layout.find_first_of("-(") == kNowhere &&
         std::all_of(number.groups.begin() + 1, number.groups.end(),
                     [](auto group) { return group.size() == 3; });
}

// Single digits past the dialling codes, or a rising row such as a lottery's.
bool is_list(const Number& number) {
  const auto& groups = number.groups;
  if (groups.size() < 3) return false;
  if (std::any_of(groups.begin() + 2, groups.end(), [](auto group) { return group.size() == 1; }))
    return true;
  return std::ranges::all_of(groups, [](auto group) { return group.size() == 2 && group < "70"; }) &&
         std::ranges::is_sorted(groups);
}

bool is_international(const Number& number) {
  const std::string& digits = number.digits;
  if (!number.layout.starts_with('+') && !number.layout.starts_with("(+"))
    return digits.starts_with("00") && digits.size() >= 11 && digits[2] != '0' && !number.is_bare() &&
           !is_decimal(number) && !is_list(number);
  if (digits[0] == '0') return false;
  // Registries write +1.2125550123.
  if (is_decimal(number)) return number.layout == "+#.##########";
  if (digits[0] == '1') return digits.size() >= 11;
  const bool may_be_a_sum = number.groups.size() == 1 || is_in_thousands(number);
  return may_be_a_sum ? digits.size() >= (digits.ends_with("000") ? 11 : 10) : digits.size() >= 8;
}

bool is_north_american(const Number& number) {
  std::string_view layout = number.layout;
  if (number.groups[0] == "1" && layout.size() > 2) layout.remove_prefix(layout[1] == '(' ? 1 : 2);
  return is_among(layout, {"###-###-####", "###.###.####", "### ###-####", "###-### ####"}) ||
         (layout == "### ### ####" && number.digits[number.digits.size() - 10] >= '2') ||
         (layout == "###-####" && number.digits.starts_with("555"));
}

// As most countries write a number at home: after a 0, or with the area in brackets.
bool has_area_code(const Number& number) {
  const size_t count = number.digits.size();
  if (const size_t open = number.layout.find('('); open != kNowhere) {
    // A citation is not one: 12(3) 45-67, or (2019) 123-145.
    const std::string_view area = number.groups[open == 0 ? 0 : 1];
    return open <= 2 && count >= 8 && count <= 13 && (area.size() > 1 || area == "0") && !is_year(area) &&
           !number.layout.ends_with(')');
  }
  if (number.digits[0] != '0' || number.digits[1] == '0' || count < 9 || count > 12) return false;
  // Among bare digits, only Britain's mobile numbers stand out from padded serial numbers.
  if (number.is_bare()) return count == 11 && number.digits[1] == '7';
  return number.groups[0].size() > 1 && number.layout != "#####-####";  // an ISBN, a ZIP code
}

// Groupings of countries that dial no 0, which no sum has.
bool has_national_grouping(const Number& number) {
  if (number.digits.ends_with("000") || number.groups[0].ends_with("00")) return false;
  const std::string grouping = number.grouping();
  if (grouping == "##### #####") return number.digits[0] >= '6';  // India
  return is_among(grouping, {"### ## ## ##", "## ### ## ##", "### ### ## ##", "### #### ####", "## #### ####",
                             "# ### ### ## ##"}) ||
         is_among(number.layout, {"## #####-####", "## ####-####", "### ###-##-##", "# ### ###-##-##"});
}

bool is_arithmetic(std::string_view text, const Number& number) {
  const std::string_view next = text.substr(number.span.end);
  const bool has_minus = between(text, number.span.begin, number.span.end).find(" - ") != kNowhere;
  return next.starts_with('=') || next.starts_with(" =") ||
         (has_minus && !is_among(text[number.span.begin], "0("));
}

double score_of(std::string_view text, const Number& number, const Context& context) {
  const size_t count = number.digits.size();
  if (count > kMostDigits + (number.digits.starts_with("00") && !number.is_bare() ? 2 : 0)) return 0;
  if (is_international(number) && (number.digits[0] != '0' || context.label != Cue::reference))
    return kDistinctive;
  if (context.label == Cue::phone) {
    // A label outweighs a likeness to anything but a date with its separators, or a short decimal.
    const bool is_date = number.groups.size() == 3 && count == 8 && is_time(number);
    return is_date || (is_decimal(number) && count < 9) ? 0 : kDistinctive;
  }
  const bool is_other = context.label == Cue::reference || context.label == Cue::nhs ||
                        context.label == Cue::npi || context.label == Cue::routing ||
                        context.label == Cue::aadhaar || context.label == Cue::tfn ||
                        context.label == Cue::sin;
  if (is_other || is_time(number) || is_decimal(number) || number.grouping() == "### ## ####") return 0;
  if (is_north_american(number)) return kDistinctive;
  if (is_arithmetic(text, number) || number.groups[0] == "0123456789") return 0;
  if (context.label == Cue::card || context.label == Cue::version || context.label == Cue::amount) return 0;
  if (is_list(number) && context.label != Cue::contact) return 0;
  if (has_area_code(number) || has_national_grouping(number)) return kLikely;

  const bool may_be_a_sum = number.is_bare() || is_in_thousands(number);
  if (count > 13 || (may_be_a_sum && number.digits.ends_with("000"))) return 0;
  // A house's number may follow a postcode.
  if (context.has(Cue::street) && number.groups.size() == 2 && !context.has(Cue::phone)) return 0;
  if (context.label == Cue::contact) return kLikely;
  if (is_in_thousands(number) && number.groups[0].size() == 1) return 0;
  const bool is_spoken_of = context.has(Cue::phone) || context.has(Cue::contact);
  const size_t fewest = !number.is_bare() ? 7 : context.has(Cue::phone) ? 8 : 10;
  if (is_spoken_of && count >= fewest && !(number.is_bare() && context.has(Cue::reference))) return kLikely;
  return count >= 9 && count <= 11 && !is_in_thousands(number) ? kPossible : 0;
}

size_t past_extension(std::string_view text, size_t end) {
  const std::string next = lowered(text.substr(end, 24));
  const size_t word = next.starts_with(", ") ? 2 : is_among(peek(next, 0), " ;") ? 1 : 0;
  size_t at = run_end(next, word, is_letter);
  if (!is_among(between(next, word, at), {"x", "ext", "extn", "extension"})) return end;
  if (is_among(peek(next, at), ".:=")) ++at;
  if (peek(next, at) == ' ') ++at;
  const size_t last = run_end(next, at, is_digit);
  return last > at && last - at <= 6 ? end + last : end;
}

}  // namespace

std::optional<Match> read_phone(std::string_view text, const Number& number, const Context& context) {
  const double score = score_of(text, number, context);
  if (score == 0) return std::nullopt;
  return Match{Type::phone, {number.span.begin, past_extension(text, number.span.end)}, score};
}

}  // namespace assay::guard::pii
