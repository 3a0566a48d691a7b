#include "guardrails/detectors/base64.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace assay::guard {
namespace {

// Eight bytes, as in the shortest e-mail addresses. Chance makes text of one such word in thousands.
constexpr size_t kLeastRun = 11;
// Among other bytes, or out of step with the run's start, text must be longer to be believed.
constexpr size_t kLeastAmidNoise = 16;
// Tools wrap at 60, 64 or 76.
constexpr size_t kLeastLine = 60;

constexpr std::array<int8_t, 256> kSextets = [] {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int8_t, 256> sextets{};
  sextets.fill(-1);
  for (size_t i = 0; i < kAlphabet.size(); ++i) sextets[kAlphabet[i]] = static_cast<int8_t>(i);
  sextets['-'] = 62;
  sextets['_'] = 63;
  return sextets;
}();

bool is_sextet(unsigned char character) { return kSextets[character] >= 0; }

size_t end_of_run(std::string_view text, size_t at) {
  while (true) {
    const size_t line = at;
    while (at < text.size() && is_sextet(text[at])) ++at;
    const size_t next = at + (text.substr(at).starts_with("\r\n") ? 2 : 1);
    if (at - line < kLeastLine || next >= text.size() || text[next - 1] != '\n' || !is_sextet(text[next]))
      return at;
    at = next;
  }
}

std::string decode(std::string_view run) {
  std::string bytes;
  uint32_t bits = 0;
  int count = 0;
  for (const unsigned char character : run) {
    if (!is_sextet(character)) continue;
    bits = bits << 6 | kSextets[character];
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

// Each stretch of at least that many bytes of text, on a line of its own.
void append_text(std::string_view bytes, size_t least, std::string& text) {
  for (size_t start = 0, at = 0; at < bytes.size();) {
    size_t end = at;
    const char32_t code_point = next_code_point(bytes, at);
    const bool is_text =
        code_point != 0xFFFD && code_point != 0x7F && (code_point >= ' ' || is_space(code_point));
    if (is_text && at < bytes.size()) continue;
    if (is_text) end = at;
    if (end - start >= least) text.append(text.empty() ? "" : "\n").append(bytes.substr(start, end - start));
    start = at;
  }
}

std::string text_in(std::string_view run) {
  std::string text;
  const std::string whole = decode(run);
  append_text(whole, whole.size(), text);
  if (!text.empty() || run.size() * 3 < kLeastAmidNoise * 4) return text;
  append_text(whole, kLeastAmidNoise, text);
  for (size_t skipped = 1; skipped < 4; ++skipped)
    append_text(decode(run.substr(skipped)), kLeastAmidNoise, text);
  return text;
}

}  // namespace

std::vector<EncodedMessage> find_base64(std::string_view text) {
  std::vector<EncodedMessage> messages;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t begin = at;
    at = end_of_run(text, at);
    if (at - begin < kLeastRun) continue;
    std::string message = text_in(text.substr(begin, at - begin));
    const size_t padded = std::min({text.find_first_not_of('=', at), text.size(), at + 2});
    if (!message.empty()) messages.push_back({{begin, padded}, std::move(message)});
  }
  return messages;
}

bool ends_in_a_line_of_base64(std::string_view text) {
  return text.size() >= kLeastLine && std::ranges::all_of(text.substr(text.size() - kLeastLine), is_sextet);
}

}  // namespace assay::guard
