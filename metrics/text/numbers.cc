#include "metrics/text/numbers.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "base/ascii.h"
#include "base/text.h"

// Each `take` function reads from the front of `text` and moves past what it has read. If it returns nothing,
// it has not moved.
namespace assay {
namespace {

bool is_in_name(char c) { return is_alnum(c) || c == '_'; }

bool take(std::string_view& text, std::initializer_list<std::string_view> spellings) {
  const auto found =
      std::ranges::find_if(spellings, [&](auto spelling) { return text.starts_with(spelling); });
  if (found == spellings.end()) return false;
  text.remove_prefix(found->size());
  return true;
}

std::string_view take_while(std::string_view& text, bool (*wanted)(char)) {
  const std::string_view run(text.begin(), std::ranges::find_if_not(text, wanted));
  text.remove_prefix(run.size());
  return run;
}

bool take_minus(std::string_view& text) { return take(text, {"-", "\u2212", "\u2013"}); }

bool take_operator(std::string_view& text, std::initializer_list<std::string_view> spellings) {
  std::string_view rest = text;
  take(rest, {" "});
  if (!take(rest, spellings)) return false;
  take(rest, {" "});
  text = rest;
  return true;
}

// Returns the digits without their separators.
std::string take_whole_part(std::string_view& text) {
  std::string digits(take_while(text, is_digit));
  if (digits.empty() || digits.size() > 3 || digits.starts_with('0')) return digits;
  for (std::string_view rest = text; take(rest, {",\\!", ",", "{,}", "\\,", "\u2009", "\u202F"});
       text = rest) {
    const std::string_view group = take_while(rest, is_digit);
    if (group.size() != 3) break;
    digits += group;
  }
  return digits;
}

// "1,200.5" or ".5", as `parse_real` reads it.
std::string take_decimal(std::string_view& text) {
  std::string decimal = take_whole_part(text);
  if (text.size() > 1 && text[0] == '.' && is_digit(text[1])) {
    text.remove_prefix(1);
    decimal.append(".").append(take_while(text, is_digit));
  }
  return decimal;
}

// "3", "-3" or "{-3}", as `parse_real` reads it.
std::optional<std::string> take_exponent(std::string_view& text) {
  std::string_view rest = text;
  const bool is_braced = take(rest, {"{", "("});
  const std::string sign = !take(rest, {"+"}) && take_minus(rest) ? "-" : "";
  const std::string_view digits = take_while(rest, is_digit);
  if (digits.empty() || (is_braced && !take(rest, {"}", ")"}))) return std::nullopt;
  text = rest;
  return sign + std::string(digits);
}

double value_of(std::string_view digits) { return parse_real(digits).value_or(NAN); }

// A decimal, perhaps with an exponent.
std::optional<double> take_real(std::string_view& text) {
  const std::string decimal = take_decimal(text);
  if (decimal.empty()) return std::nullopt;
  std::string_view rest = text;
  const bool is_power = take(rest, {"^"});
  if (is_power || take(rest, {"e", "E"}) ||
      (take_operator(rest, {"\\times", "\\cdot", "\u00D7", "x", "*"}) && take(rest, {"10^"}))) {
    if (const auto exponent = take_exponent(rest)) {
      text = rest;
      return is_power ? std::pow(value_of(decimal), value_of(*exponent))
                      : value_of(decimal + "e" + *exponent);
    }
  }
  return value_of(decimal);
}

// "{-12}", or one digit, as in \frac12.
std::optional<double> take_latex_argument(std::string_view& text) {
  std::string_view rest = strip_left(text);
  if (!rest.empty() && is_digit(rest[0])) {
    text = rest.substr(1);
    return rest[0] - '0';
  }
  if (!take_operator(rest, {"{"})) return std::nullopt;
  const double sign = take_minus(rest) ? -1 : 1;
  const auto real = take_real(rest);
  take(rest, {" "});
  if (!real || !take(rest, {"}"})) return std::nullopt;
  text = rest;
  return sign * *real;
}

std::optional<double> take_fraction(std::string_view& text) {
  std::string_view rest = text;
  const bool is_latex = take(rest, {"\\frac", "\\dfrac", "\\tfrac"});
  const auto take_term = is_latex ? take_latex_argument : take_real;
  const auto numerator = take_term(rest);
  if (!numerator || !(is_latex || take_operator(rest, {"/"}))) return std::nullopt;
  const auto denominator = take_term(rest);
  if (!denominator) return std::nullopt;
  text = rest;
  return *numerator / *denominator;
}

std::optional<double> take_magnitude(std::string_view& text) {
  if (const auto fraction = take_fraction(text)) return fraction;
  const auto real = take_real(text);
  if (!real || *real != std::floor(*real)) return real;
  // A mixed number: "1 1/2".
  std::string_view rest = text;
  if (!take(rest, {" "}) && !rest.starts_with('\\')) return real;
  const auto part = take_fraction(rest);
  if (!part || *part <= 0 || *part >= 1) return real;
  text = rest;
  return *real + *part;
}

std::optional<double> take_number(std::string_view& text) {
  std::string_view rest = text;
  const double sign = take_minus(rest) ? -1 : 1;
  take(rest, {"$", "\\$", "\u20AC", "\u00A3", "\u00A5", "\u20B9"});
  const auto magnitude = take_magnitude(rest);
  if (!magnitude) return std::nullopt;
  text = rest;
  return sign * *magnitude;
}

// Moves past what is no number. Returns whether that was a word or the end of a term.
bool skip_other(std::string_view& text) {
  if (take(text, {"\\"})) {
    take_while(text, is_letter);
    return false;
  }
  if (take(text, {"^"})) return take_exponent(text).has_value();
  if (take(text, {")", "]", "%", "\u00B0"})) return true;
  if (take(text, {"...", "--"})) return false;
  if (!is_letter(text[0])) {
    text.remove_prefix(1);
    return false;
  }
  if (take_while(text, is_in_name).ends_with('_')) take_exponent(text);  // a subscript is written alike
  return true;
}

std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  for (bool follows_term = false; !text.empty();) {
    // After a term, a hyphen is no sign and a point starts no decimal.
    if (std::exchange(follows_term, false) && (take(text, {"...", "..", ".", "--"}) || take_minus(text)))
      continue;
    const auto number = take_number(text);
    if (number) numbers.push_back(*number);
    follows_term = number || skip_other(text);
  }
  return numbers;
}

// Empty if the marker is absent.
std::string_view after_last(std::string_view text, std::string_view marker) {
  const size_t start = text.rfind(marker);
  return start == std::string_view::npos ? "" : text.substr(start + marker.size());
}

std::string_view up_to_closing_brace(std::string_view text) {
  int depth = 1;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '{') ++depth;
    if (text[i] == '}' && --depth == 0) return text.substr(0, i);
  }
  return text;
}

std::optional<double> if_finite(double number) {
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

}  // namespace

std::optional<double> last_number(std::string_view text) {
  const std::vector<double> numbers = numbers_in(text);
  return numbers.empty() ? std::nullopt : if_finite(numbers.back());
}

std::optional<double> final_number(std::string_view text) {
  // Before a word, the mark is a Markdown heading's: "#### Step 3".
  std::string_view after_mark = strip_left(after_last(text, "####"));
  if (!after_mark.empty() && std::isalpha(static_cast<unsigned char>(after_mark.front())) != 0)
    after_mark = {};
  for (const auto marked : {after_mark, up_to_closing_brace(after_last(text, "\\boxed{"))}) {
    if (const std::vector<double> numbers = numbers_in(marked); !numbers.empty())
      return if_finite(numbers[0]);
  }
  return last_number(text);
}

}  // namespace assay
