// E-mail addresses and URLs.
#include <unicode/uchar.h>

#include "base/text.h"
#include "guardrails/detectors/pii/matches.h"
#include "guardrails/detectors/pii/scanning.h"

namespace assay::guard::pii {
namespace {

// In bytes. Nothing shows where a name ends in a script without spaces, or within quotes.
constexpr size_t kLongestUnspacedName = 36;
constexpr size_t kLongestQuotedName = 40;

enum class Script { none, spaced, unspaced };

Script script_of(char32_t code_point) {
  constexpr char32_t kFirstUnspaced = 0xE00;  // Thai
  if (code_point < 0x80) return is_alnum(static_cast<char>(code_point)) ? Script::spaced : Script::none;
  if ((U_GET_GC_MASK(code_point) & (U_GC_L_MASK | U_GC_M_MASK)) == 0) return Script::none;
  return code_point < kFirstUnspaced ? Script::spaced : Script::unspaced;
}

// An escaped plus is part of a name, and any other escape comes before it.
bool follows_separator(std::string_view text, size_t at) {
  return follows_escape(text, at) && lowered(before(text, at, 3)) != "%2b";
}

// The name that ends here, which is all in one kind of script. It leaves out = / ? and |, which are legal
// but far more often stand before an address than in one.
size_t begin_of_name(std::string_view text, size_t end) {
  if (peek(text, end - 1) == '"') {
    const std::string_view quoted = before(text, end - 1, kLongestQuotedName);
    const size_t open = quoted.rfind('"');
    return open == kNowhere || open + 1 == quoted.size() ? end : end - 1 - quoted.size() + open;
  }
  size_t begin = end;
  Script script = Script::none;
  for (size_t at = end; at > 0 && !follows_separator(text, at);) {
    const char32_t code_point = previous_code_point(text, at);
    if (code_point < 0x80 && is_among(text[at], "._%+-'!#$&*^~")) {
      if (text[at] == '.' && peek(text, at - 1) == '.') break;
      continue;
    }
    if (script == Script::none) script = script_of(code_point);
    if (script == Script::none || script_of(code_point) != script) break;
    if (script == Script::unspaced && end - at > kLongestUnspacedName) break;
    begin = at;
  }
  return begin;
}

// The end of the last label that can be a top-level domain, or `begin` if there is none.
size_t end_of_domain(std::string_view text, size_t begin) {
  size_t end = begin;
  for (size_t label = begin;;) {
    size_t at = label;
    size_t letters_end = label;
    Script script = Script::none;
    while (at < text.size()) {
      size_t next = at;
      const Script here = text[at] == '-' && at > label ? script : script_of(next_code_point(text, next));
      if (script == Script::none) script = here;
      if (here == Script::none || here != script) break;
      if (script == Script::unspaced && at - begin > kLongestUnspacedName) break;
      if (letters_end == at && !is_digit(text[at]) && text[at] != '-') letters_end = next;
      at = std::max(next, at + 1);
    }
    const std::string_view name = between(text, label, at);
    if (label > begin && script == Script::spaced && letters_end - label >= 2)
      end = name.starts_with("xn--") ? at : letters_end;
    for (const std::string_view top : {"中国", "中國", "公司", "网络", "广告", "香港", "台灣"})
      if (label > begin && name.starts_with(top)) end = label + top.size();
    if (name.empty() || peek(text, at) != '.') return end;
    label = at + 1;
  }
}

// icon@2x.png, lib@1.2.0-rc.final, git@example.com:repository, and the user in a URL.
bool is_code(std::string_view text, TextSpan name, TextSpan domain) {
  const std::string_view host = between(text, domain.begin, domain.end);
  const size_t number = run_end(host, 0, is_digit);
  const std::string_view near = before(text, name.begin, 32);
  const size_t user = near.ends_with(':') ? run_begin(near, near.size() - 1, is_alnum) : near.size();
  return is_among(lowered(host.substr(host.rfind('.') + 1)),
                  {"png", "jpg", "jpeg", "gif", "svg", "webp", "js"}) ||
         (number > 0 && host[number] == '.' && is_digit(host[number + 1])) ||
         (between(text, name.begin, name.end) == "git" && peek(text, domain.end) == ':') ||
         near.substr(0, user).ends_with("://");
}

void find_emails_with(std::string_view sign, std::string_view text, Matches& matches) {
  size_t floor = 0;  // a name reaches back no further than the last sign
  for (size_t at = text.find(sign); at != kNowhere; at = text.find(sign, floor)) {
    const TextSpan name = {floor + begin_of_name(text.substr(floor), at - floor), at};
    floor = at + sign.size();
    if (name.begin == name.end) continue;
    const TextSpan domain = {floor, end_of_domain(text, floor)};
    if (domain.end == domain.begin || is_code(text, name, domain)) continue;
    matches.push_back({Type::email, {name.begin, domain.end}, kDistinctive});
    floor = domain.end;
  }
}

// Punctuation after a URL belongs to the sentence, as does a bracket that the URL did not open.
size_t end_of_url(std::string_view text, size_t at) {
  size_t end = at;
  for (int depth = 0; at < text.size();) {
    const char byte = text[at];
    const char32_t code_point = next_code_point(text, at);
    if (is_ascii(byte) ? !is_graphic(byte) || is_among(byte, "\"<>`\\|")
                       : script_of(code_point) != Script::spaced)
      break;
    depth += static_cast<int>(is_among(byte, "([")) - static_cast<int>(is_among(byte, ")]"));
    if (depth < 0) break;
    if (!is_among(byte, ".,;:!?'*(")) end = at;
  }
  return end;
}

}  // namespace

void find_emails(std::string_view text, Matches& matches) {
  find_emails_with("@", text, matches);
  find_emails_with("%40", text, matches);
}

void find_urls(std::string_view text, Matches& matches) {
  const auto is_in_host = [](char byte) { return is_alnum(byte) || byte == '.' || byte == '-'; };
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_alnum(text[at])) continue;
    const size_t begin = at;
    at = run_end(text, at, is_in_host);
    if (text.substr(at).starts_with("://")) {
      const size_t rest = at + 3;
      at = end_of_url(text, rest);
      if (at > rest) matches.push_back({Type::url, {run_begin(text, rest - 3, is_alnum), at}, kDistinctive});
      continue;
    }
    const std::string_view host = between(text, begin, end_of_domain(text.substr(0, at), begin));
    // Other endings are as often a file's or a method's.
    const bool is_site = host.starts_with("www.") || is_among(host.substr(host.rfind('.') + 1),
                                                              {"com", "org", "net", "edu", "gov", "io", "uk",
                                                               "de", "fr", "eu", "jp", "cn", "ru"});
    if (!is_site || peek(text, begin - 1) == '@' || peek(text, at) == '@') continue;
    at = is_among(peek(text, at), "/:?") ? end_of_url(text, at) : begin + host.size();
    matches.push_back({Type::url, {begin, at}, kLikely});
  }
}

}  // namespace assay::guard::pii
