// Where a number begins and ends. A term is a stretch of digits and punctuation with no space in it. Whether
// two terms are of one number is decided by those two alone, and a chain of terms is read whole: so no part
// of a longer number is taken for a shorter one.
#include "guardrails/detectors/pii/numbers.h"

#include <array>
#include <span>

#include "guardrails/detectors/pii/scanning.h"

namespace assay::guard::pii {
namespace {

constexpr size_t kFewestDigits = 7;
constexpr size_t kMostDigits = 19;
// In bytes. A longer chain is a table, in which only cards are looked for.
constexpr size_t kLongestChain = 80;

struct Term {
  TextSpan span;
  size_t digits = 0;
};

using Terms = std::span<const Term>;

std::string_view written(std::string_view text, const Term& term) {
  return between(text, term.span.begin, term.span.end);
}

// The end of an area code in brackets, or else `at`.
size_t past_brackets(std::string_view text, size_t at) {
  if (peek(text, at) != '(') return at;
  const size_t first = at + (peek(text, at + 1) == '+' ? 2 : 1);
  const size_t close = run_end(text, first, is_digit);
  return close > first && close - first <= 6 && peek(text, close) == ')' ? close + 1 : at;
}

Term term_at(std::string_view text, size_t first_digit) {
  size_t begin = first_digit;
  if (peek(text, begin - 1) == '+' && !is_digit(peek(text, begin - 2)) && peek(text, begin - 2) != ')')
    --begin;
  if (past_brackets(text, begin - 1) != begin - 1) --begin;
  size_t end = text[begin] == '(' ? begin : first_digit;
  for (size_t at = end; at < text.size();) {
    const size_t next = is_digit(text[at]) ? run_end(text, at, is_digit) : past_brackets(text, at);
    if (next == at) break;
    at = end = next;
    // A slash may follow an area code, as in 030/123456. Anywhere else it parts two values.
    const bool is_area_code = text[begin] == '0' && end - begin >= 3 && end - begin <= 5;
    if (is_among(peek(text, at), is_area_code ? "-./" : "-.")) ++at;
  }
  return {{begin, end}, static_cast<size_t>(std::ranges::count_if(between(text, begin, end), is_digit))};
}

// A date, or a piece of one or of a time of day.
bool is_of_a_date(std::string_view text, const Term& term) {
  const auto [begin, end] = term.span;
  if (term.digits <= 2 && is_among(peek(text, end), ":/") && is_digit(peek(text, end + 1))) return true;
  if (is_among(peek(text, begin - 1), ":/") && is_digit(peek(text, begin - 2))) return term.digits != 3;
  return term.digits == 8 &&
         std::ranges::any_of(std::array{"####-##-##", "##-##-####", "##.##.####", "####.##.##"},
                             [&](const char* layout) { return fits(written(text, term), layout); });
}

bool are_joined(std::string_view text, const Term& left, const Term& right) {
  const std::string_view gap = between(text, left.span.end, right.span.begin);
  if (!is_among(gap, {" ", " - ", " / "})) return false;
  const std::string_view first = written(text, left);
  const std::string_view second = written(text, right);
  const bool is_dialled = is_among(first[0], "+0(");
  if (second[0] == '+' || (gap == " / " && !is_dialled) || left.digits >= (is_dialled ? 10 : 7)) return false;
  if (is_of_a_date(text, left) || (is_of_a_date(text, right) && first[0] != '+')) return false;
  if (second[0] == '(') return first[0] == '+' || first.starts_with("00") || is_among(first, {"0", "1", "8"});
  const bool is_brazilian = left.digits == 2 && fits(second, "9####-####");
  if (right.digits < 9 || is_brazilian) return true;
  // What is long enough to stand alone takes only a dialling code before it.
  return (is_dialled && left.digits >= 2 + (first[0] == '0') && left.digits <= 5 && right.digits <= 11) ||
         (first[0] == '+' && right.digits <= 11) || (first == "1" && fits(second, "###-###-####"));
}

Number number_of(std::string_view text, Terms terms) {
  Number number{.span = {terms.front().span.begin, terms.back().span.end}};
  for (size_t at = number.span.begin; at < number.span.end;) {
    if (const size_t end = run_end(text, at, is_digit); end > at) {
      number.digits += number.groups.emplace_back(between(text, at, end));
      number.layout.append(end - at, '#');
      at = end;
    } else {
      const bool pads_a_mark =
          text[at] == ' ' && (is_among(text[at - 1], "-/") || is_among(text[at + 1], "-/"));
      if (!pads_a_mark) number.layout += text[at];
      ++at;
    }
  }
  return number;
}

size_t count_digits(Terms terms) {
  size_t count = 0;
  for (const Term& term : terms) count += term.digits;
  return count;
}

// Whether it is part of a longer name, as in a hash, a UUID or ORD-2024-000123.
bool is_embedded(std::string_view text, TextSpan span) {
  const auto runs_on = [](char next, char beyond) {
    return is_alnum(next) || (is_among(next, "-_") && is_alnum(beyond));
  };
  return (runs_on(peek(text, span.begin - 1), peek(text, span.begin - 2)) &&
          !follows_escape(text, span.begin)) ||
         runs_on(peek(text, span.end), peek(text, span.end + 1));
}

bool is_quantity(std::string_view text, TextSpan span, const Context& context) {
  std::string_view sign = before(text, span.begin, 4);
  if (sign.ends_with(' ')) sign.remove_suffix(1);
  return sign.ends_with('$') || sign.ends_with("€") || sign.ends_with("£") || sign.ends_with("¥") ||
         (context.unit == Cue::amount && text[span.begin] != '+' && context.label != Cue::phone);
}

bool read(std::string_view text, Terms terms, Matches& matches) {
  if (const size_t digits = count_digits(terms); digits < kFewestDigits || digits > kMostDigits) return false;
  const Number number = number_of(text, terms);
  const Context context = context_of(text, number.span);
  if (is_quantity(text, number.span, context)) return false;
  std::optional<Match> match = read_identifier(text, number, context);
  if (!match || match->score == kPossible)
    if (const std::optional<Match> phone = read_phone(text, number, context);
        phone && (!match || phone->score > kPossible))
      match = phone;
  if (!match) return false;
  // A label may touch its value, as in SSN-123-45-6789.
  const bool is_labelled = context.label == Cue::phone || context.label == Cue::card ||
                           context.label == Cue::ssn || context.unit == Cue::phone ||
                           context.unit == Cue::contact;
  if (is_embedded(text, match->span) && !is_labelled) return false;
  matches.push_back(*match);
  return match->score > kPossible;
}

// Numbers of one kind side by side, each grouped as the first is.
void read_repeats(std::string_view text, Terms chain, Matches& matches) {
  const auto size = [](const Term& term) { return term.span.end - term.span.begin; };
  for (size_t period = 2; period * 2 <= chain.size(); ++period) {
    if (chain.size() % period != 0 || count_digits(chain.first(period)) < 9 ||
        !std::ranges::equal(chain.subspan(period), chain.first(chain.size() - period), {}, size, size))
      continue;
    const auto is_as_the_first = [&](const Term& term) { return term.digits == chain[0].digits; };
    if (std::ranges::all_of(chain, is_as_the_first)) return;
    for (size_t at = 0; at < chain.size(); at += period) read(text, chain.subspan(at, period), matches);
    return;
  }
}

// The terms of a card in its printed grouping at the start of the chain, or none.
Terms leading_card(std::string_view text, Terms chain) {
  if (chain.size() < 3 || chain[0].digits != 4) return {};
  const Terms terms = chain.first(chain[1].digits == 6 ? 3 : std::min<size_t>(chain.size(), 4));
  const Number number = number_of(text, terms);
  const bool is_printed =
      is_among(number.layout, {"#### #### #### ####", "#### ###### #####", "#### ###### ####"});
  return is_printed && is_card(number.digits) ? terms : Terms{};
}

// A card is distinctive enough to be picked out from other numbers, such as its expiry date. Within a row of
// fours, where chance makes many, it must be the first or follow another.
void pick_cards(std::string_view text, Terms chain, Matches& matches) {
  for (size_t at = 0; at + 3 <= chain.size(); ++at) {
    const Terms card = leading_card(text, chain.subspan(at));
    if (card.empty()) continue;
    const bool is_mid_row = at > 0 && chain[at - 1].digits == 4 && card.size() == 4;
    if (is_mid_row && (at < 4 || leading_card(text, chain.subspan(at - 4)).empty())) continue;
    const TextSpan span = {card.front().span.begin, card.back().span.end};
    if (!is_embedded(text, span)) matches.push_back({Type::credit_card, span, kChecked});
  }
}

void read_chain(std::string_view text, Terms chain, Matches& matches) {
  if (chain.empty() || read(text, chain, matches) || chain.size() == 1) return;
  pick_cards(text, chain, matches);
  // A plus or a bracket shows where a phone number begins, whatever follows it.
  if (is_among(text[chain[0].span.begin], "+(")) {
    constexpr size_t kLongestPhone = 13;
    size_t count = 1;
    while (count < chain.size() && count_digits(chain.first(count + 1)) <= kLongestPhone) ++count;
    if (count < chain.size()) read(text, chain.first(count), matches);
  }
  if (chain.back().span.end - chain.front().span.begin <= kLongestChain) read_repeats(text, chain, matches);
}

}  // namespace

std::string Number::grouping() const {
  const char separator = peek(layout, layout.find_first_not_of('#'));
  std::string spaced = layout;
  if (is_among(separator, "-.")) std::ranges::replace(spaced, separator, ' ');
  const bool is_alike =
      std::ranges::all_of(layout, [&](char place) { return place == '#' || place == separator; });
  return is_alike ? spaced : "";
}

void find_numbers(std::string_view text, Matches& matches) {
  std::vector<Term> chain;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_digit(text[at]) || (peek(text, at - 1) == '%' && follows_escape(text, at + 2)) ||
        (peek(text, at - 2) == '%' && follows_escape(text, at + 1)))
      continue;
    const Term term = term_at(text, at);
    if (!chain.empty() && !are_joined(text, chain.back(), term)) {
      read_chain(text, chain, matches);
      chain.clear();
    }
    chain.push_back(term);
    at = term.span.end - 1;
  }
  read_chain(text, chain, matches);
}

}  // namespace assay::guard::pii
