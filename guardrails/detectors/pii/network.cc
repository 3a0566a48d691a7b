// IP and MAC addresses. A port, a prefix length or brackets around one are left out of its span.
#include <arpa/inet.h>

#include "guardrails/detectors/pii/context.h"
#include "guardrails/detectors/pii/matches.h"
#include "guardrails/detectors/pii/scanning.h"

namespace assay::guard::pii {
namespace {

constexpr size_t kLongestIpv6 = 45;

// As package tools and user agents write one: lib==1.2.3.4, lib-1.2.3.4, 1.2.3.4-beta, Chrome/120.0.0.0.
bool is_written_as_a_version(std::string_view text, TextSpan span, bool is_small) {
  const char mark = peek(text, span.begin - 1);
  if (mark == '=') return is_small && is_among(peek(text, span.begin - 2), "=<>~");
  if (mark == '/') {
    const size_t name = run_begin(text, span.begin - 1, is_letter);
    return is_upper(text[name]) && is_lower(text[name + 1]);
  }
  return is_small && ((mark == '-' && is_letter(peek(text, span.begin - 2))) ||
                      (peek(text, span.end) == '-' && is_letter(peek(text, span.end + 1))));
}

void read_ipv4(std::string_view text, size_t first_dot, Matches& matches) {
  const size_t begin = run_begin(text, first_dot, is_digit);
  if (!starts_word(text, begin) || (peek(text, begin - 1) == '.' && is_digit(peek(text, begin - 2)))) return;
  size_t end = begin;
  bool is_padded = false;
  for (int octet = 0; octet < 4; ++octet) {
    if (octet > 0 && peek(text, end++) != '.') return;
    const std::string_view digits = between(text, end, run_end(text, end, is_digit));
    if (digits.empty() || digits.size() > 3 || value_of(digits) > 255) return;
    is_padded |= digits.size() > 1 && digits[0] == '0';
    end += digits.size();
  }
  if (is_letter(peek(text, end)) || (peek(text, end) == '.' && is_digit(peek(text, end + 1)))) return;
  const Context context = context_of(text, {begin, end});
  if (is_padded && context.label != Cue::network) return;
  const bool is_small = first_dot - begin == 1;
  const bool is_version = context.label == Cue::version || context.label == Cue::amount ||
                          is_written_as_a_version(text, {begin, end}, is_small) ||
                          (is_small && context.has(Cue::version) && !context.has(Cue::network));
  const bool is_address = context.label == Cue::network || !is_version;
  matches.push_back({is_address ? Type::ip_address : Type::harmless, {begin, end}, kDistinctive});
}

// Scopes and slices are valid addresses too: a::b, x[1::2].
bool looks_like_code(std::string_view text, TextSpan span) {
  const std::string_view address = between(text, span.begin, span.end);
  const bool is_indexed = peek(text, span.begin - 1) == '[' && (is_alnum(peek(text, span.begin - 2)) ||
                                                                is_among(peek(text, span.begin - 2), ")]"));
  if (address == "::1") return is_indexed || (peek(text, span.end) == ']' && peek(text, span.end + 1) != ':');
  size_t groups = 0;
  size_t longest = 0;
  for (size_t at = 0; at < address.size(); ++at) {
    const size_t end = run_end(address, at, is_hex);
    groups += end > at ? 1 : 0;
    longest = std::max(longest, end - at);
    at = end;
  }
  if (longest < 3 || std::ranges::none_of(address, is_digit)) return true;
  return groups < 3 && (is_indexed || address.find(':') != 4);
}

// Returns the end of the run of such characters that has this colon.
size_t read_ipv6(std::string_view text, size_t colon, Matches& matches) {
  size_t begin = run_begin(text, colon, is_hex);
  // What comes before the first colon may be a label, or the tail of one.
  if (!starts_word(text, begin) || colon - begin > 4 || (begin == colon && peek(text, colon + 1) != ':'))
    begin = colon + 1;
  size_t run = colon;
  while (is_hex(peek(text, run)) || peek(text, run) == ':' ||
         (peek(text, run) == '.' && is_digit(peek(text, run + 1))))
    ++run;
  const size_t end = text[run - 1] == ':' && peek(text, run - 2) != ':' ? run - 1 : run;
  if (end < begin + 3 || end - begin > kLongestIpv6 || is_letter(peek(text, end))) return run;
  in6_addr parsed{};
  if (inet_pton(AF_INET6, std::string(between(text, begin, end)).c_str(), &parsed) == 1 &&
      !looks_like_code(text, {begin, end}))
    matches.push_back({Type::ip_address, {begin, end}, kDistinctive});
  return run;
}

void read_mac(std::string_view text, size_t first_mark, Matches& matches) {
  const char mark = text[first_mark];
  const std::string_view layout = mark == ':'   ? "hh:hh:hh:hh:hh:hh"
                                  : mark == '-' ? "hh-hh-hh-hh-hh-hh"
                                                : "hhhh.hhhh.hhhh";
  const size_t group = mark == '.' ? 4 : 2;
  if (first_mark < group) return;
  const size_t begin = first_mark - group;
  const size_t end = begin + layout.size();
  const std::string_view address = text.substr(begin, layout.size());
  if (!starts_word(text, begin) || !fits(address, layout) || is_alnum(peek(text, end))) return;
  // A fingerprint has more such groups.
  if (peek(text, end) == mark && is_hex(peek(text, end + 1)) && is_hex(peek(text, end + 2))) return;
  if (peek(text, begin - 1) == mark && is_hex(peek(text, begin - 2)) && is_hex(peek(text, begin - 3)) &&
      starts_word(text, begin - 1 - group))
    return;
  if (mark == ':' || address.starts_with("00-") || std::ranges::any_of(address, is_letter))
    matches.push_back({Type::mac_address, {begin, end}, kDistinctive});
}

}  // namespace

void find_network_addresses(std::string_view text, Matches& matches) {
  size_t ipv6_read = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char mark = text[at];
    if (mark != '.' && mark != ':' && mark != '-') continue;
    if (mark == ':' && at >= ipv6_read) ipv6_read = read_ipv6(text, at, matches);
    if (!is_hex(peek(text, at - 1)) || !is_hex(peek(text, at + 1))) continue;
    if (mark == '.') read_ipv4(text, at, matches);
    read_mac(text, at, matches);
  }
}

}  // namespace assay::guard::pii
