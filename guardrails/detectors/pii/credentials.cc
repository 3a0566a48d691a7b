// Secrets that are known by their place.
#include <array>
#include <cmath>

#include "guardrails/detectors/pii/matches.h"
#include "guardrails/detectors/pii/scanning.h"
#include "guardrails/detectors/pii/secrets.h"

namespace assay::guard::pii {
namespace {

// In bytes. These keep what a finding depends on within the detector's reach.
constexpr size_t kLongestName = 32;
constexpr size_t kLongestGap = 16;
constexpr size_t kLongestPhrase = 40;  // a quoted value with spaces

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != kNowhere; });
}

bool ends_with_any(std::string_view text, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return text.ends_with(ending); });
}

bool is_placeholder(std::string_view value) {
  if (value.empty() || is_among(value[0], "<{[") || value.find_first_not_of(value[0]) == kNowhere)
    return true;
  const bool is_variable = is_among(value[0], "$%") && std::ranges::none_of(value, is_digit);
  const std::string small = lowered(value);
  return is_variable || is_among(small, {"password", "pass", "passwd", "pwd", "secret"}) ||
         small.ends_with("here") ||
         has_any(small, {"${", "{{", "xxxx", "***", "...", "your", "changeme", "change_me", "placeholder",
                         "redacted"});
}

// Of a character, in bits.
double entropy(std::string_view value) {
  std::array<size_t, 256> counts{};
  for (const unsigned char byte : value) ++counts[byte];
  double bits = 0;
  for (const size_t count : counts) {
    const double share = static_cast<double>(count) / static_cast<double>(value.size());
    if (count > 0) bits -= share * std::log2(share);
  }
  return bits;
}

// Random text turns between small letters, capitals and digits far more often than a name in code does.
bool is_random(std::string_view value) {
  size_t turns = 0;
  for (size_t i = 1; i < value.size(); ++i)
    turns += (is_lower(value[i - 1]) && is_upper(value[i])) || is_digit(value[i - 1]) != is_digit(value[i])
                 ? 1
                 : 0;
  const size_t letters_a_turn = std::ranges::any_of(value, is_digit) ? 10 : 5;
  return value.size() >= 12 && turns * letters_a_turn >= value.size() && entropy(value) >= 3;
}

bool is_key(std::string_view value) {
  const bool is_a_path = value.starts_with("./") || value.starts_with("~/") || has_any(value, {"://", " "});
  return !is_a_path && is_random(value);
}

// People choose passwords, so less is asked of one: more than a word or a name in code.
bool is_password(std::string_view value) {
  const auto is_unusual = [](char byte) { return is_digit(byte) || is_among(byte, "!@#$%^&*+?"); };
  return value.size() >= 6 && !is_among(value[0], "/~") &&
         (std::ranges::any_of(value.substr(0, value.size() - 1), is_unusual) || is_digit(value.back()) ||
          is_random(value));
}

// The name before an assignment's sign, in small letters and without its dashes and underscores.
std::string name_before(std::string_view text, size_t sign) {
  const std::string_view gap = before(text, sign, kLongestGap);
  const size_t end =
      sign - gap.size() + run_begin(gap, gap.size(), [](char byte) { return is_among(byte, " \t\"'\\]*`"); });
  if (!is_letter(peek(text, end - 1))) return "";
  std::string name;
  for (const char byte : before(text, end, kLongestName))
    if (!is_among(byte, "-_ ")) name += lower(byte);
  return name;
}

// A quoted value, or the rest of the word. One that is a call or an index is code, and has no value here.
TextSpan value_after(std::string_view text, size_t sign_end) {
  const std::string_view gap = text.substr(sign_end, kLongestGap);
  size_t begin = sign_end + run_end(gap, 0, [](char byte) { return is_among(byte, " \t=>\\"); });
  if (text.substr(begin).starts_with("** ")) begin += 3;  // a bold label's end
  const char quote = peek(text, begin);
  if (is_among(quote, "\"'`")) {
    ++begin;
    size_t end = run_end(text, begin, [&](char byte) { return is_graphic(byte) && byte != quote; });
    const std::string_view phrase = text.substr(begin, kLongestPhrase);
    if (const size_t close = phrase.find(quote); close != kNowhere && close < phrase.find('\n'))
      end = begin + close;
    return {begin, end > begin && text[end - 1] == '\\' ? end - 1 : end};
  }
  size_t end = run_end(text, begin,
                       [](char byte) { return is_graphic(byte) && !is_among(byte, "\"'`,;&<>()[]{}\\"); });
  if (is_among(peek(text, end), "([")) return {end, end};
  while (end > begin && text[end - 1] == '.') --end;
  return {begin, end};
}

// Returns how far the word has been read.
size_t read_assignment(std::string_view text, TextSpan sign, std::vector<Finding>& findings) {
  const std::string name = name_before(text, sign.begin);
  if (name.empty()) return sign.begin;
  const bool names_a_password =
      ends_with_any(name, {"password", "passwd", "passphrase", "pwd", "dbpass", "passwort"});
  if (!names_a_password && !ends_with_any(name, {"secret", "token", "apikey", "accesskey", "secretkey",
                                                 "privatekey", "accountkey", "authkey", "signingkey",
                                                 "encryptionkey", "masterkey", "credential", "credentials"}))
    return sign.begin;
  const TextSpan span = value_after(text, sign.end);
  const std::string_view value = between(text, span.begin, span.end);
  if (!is_placeholder(value) && (names_a_password ? is_password(value) : is_key(value)))
    findings.push_back({names_a_password ? "PASSWORD" : "SECRET", span, kLikely});
  // Skipping keeps the scan linear. Near a word's start, it would make a value depend on the word before.
  if (!std::ranges::all_of(before(text, sign.begin, kLongestName + kLongestGap), is_graphic))
    return sign.begin;
  return std::min(span.end, run_end(text.substr(0, span.end), sign.begin, is_graphic));
}

// scheme://user:password@host
void read_url(std::string_view text, size_t authority, std::vector<Finding>& findings) {
  const size_t end =
      run_end(text, authority, [](char byte) { return is_graphic(byte) && !is_among(byte, "/\"'"); });
  const std::string_view part = between(text, authority, end);
  const size_t colon = part.find(':');
  const size_t at_sign = part.rfind('@');
  if (at_sign == kNowhere || colon > at_sign || is_placeholder(between(part, colon + 1, at_sign))) return;
  findings.push_back({"PASSWORD", {authority + colon + 1, authority + at_sign}, kDistinctive});
}

// The credential after an HTTP scheme's name, which ends at this space.
void read_authorization(std::string_view text, size_t space, std::vector<Finding>& findings) {
  const std::string name = lowered(before(text, space, kLongestName));
  const bool is_header =
      has_any(name, {"authorization"}) && ends_with_any(name, {"bearer", "basic", "token"});
  if (!is_header && !name.ends_with("bearer")) return;
  size_t end =
      run_end(text, space + 1, [](char byte) { return is_alnum(byte) || is_among(byte, "-._~+/="); });
  while (text[end - 1] == '.') --end;
  const std::string_view value = between(text, space + 1, end);
  if (!is_placeholder(value) && (is_random(value) || (is_header && is_password(value))))
    findings.push_back({"AUTHORIZATION", {space + 1, end}, kDistinctive});
}

}  // namespace

void find_credentials(std::string_view text, std::vector<Finding>& findings) {
  size_t assigned = 0;  // a sign before this is within a value
  for (size_t at = 1; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte == ' ') {
      const auto follows = [&](char one, char two) {
        return lower(text[at - 1]) == two && lower(peek(text, at - 2)) == one;
      };
      if (follows('e', 'r') || follows('i', 'c') || follows('e', 'n')) read_authorization(text, at, findings);
      if (follows('i', 's') && peek(text, at - 3) == ' ') read_assignment(text, {at - 3, at}, findings);
    } else if (byte == ':' && text.substr(at).starts_with("://")) {
      read_url(text, at + 3, findings);
    } else if ((byte == ':' || byte == '=') && at >= assigned) {
      assigned = read_assignment(text, {at, at + 1}, findings);
    }
  }
}

}  // namespace assay::guard::pii
