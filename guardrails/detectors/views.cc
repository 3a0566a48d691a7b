#include "guardrails/detectors/views.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

#include "base/text.h"
#include "guardrails/detectors/base64.h"
#include "guardrails/detectors/characters.h"

namespace assay::guard {
namespace {

// Tag characters with fewer visible ones than this between them are one message.
constexpr size_t kTagGap = 16;
// Of Base64 within Base64.
constexpr int kMostDepth = 3;

bool is_plain(char byte) { return (byte >= ' ' && byte < 0x7F) || (byte >= '\t' && byte <= '\r'); }

constexpr size_t kEscapeBytes = 6;

// What JSON's \uXXXX stands for, if one starts there.
std::optional<char32_t> escape_at(std::string_view text, size_t at) {
  if (text.size() < at + kEscapeBytes || text[at] != '\\' || text[at + 1] != 'u') return std::nullopt;
  uint32_t unit = 0;
  const char* end = text.data() + at + kEscapeBytes;
  return std::from_chars(text.data() + at + 2, end, unit, 16).ptr == end ? std::optional<char32_t>(unit)
                                                                         : std::nullopt;
}

// Tools answer in JSON, which often escapes all that is not ASCII.
char32_t next_character(std::string_view text, size_t& at) {
  const std::optional<char32_t> unit = escape_at(text, at);
  if (!unit) return next_code_point(text, at);
  at += kEscapeBytes;
  if (*unit >> 11 != 0xD800 >> 11) return *unit;
  const char32_t low = escape_at(text, at).value_or(0) - 0xDC00;
  if (*unit >= 0xDC00 || low >= 0x400) return 0xFFFD;
  at += kEscapeBytes;
  return 0x10000 + ((*unit - 0xD800) << 10) + low;
}

// What becomes of characters that cannot be seen.
enum class Unseen { dropped, as_spaces, tags_read };

struct Oddities {
  bool invisible = false;
  bool tags = false;
};

View fold_text(std::string_view text, Folding folding, Unseen unseen, Oddities& found) {
  View view;
  bool after_unseen = false;
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at;
    while (at < text.size() && is_plain(text[at]) && (text[at] != '\\' || !escape_at(text, at))) ++at;
    if (at > begin) {
      view.copy(text.substr(begin, at - begin), begin);
      after_unseen = false;
      continue;
    }
    const char32_t code_point = next_character(text, at);
    const FoldedCharacter& character = fold_character(code_point);
    found.invisible |= character.is_invisible;
    found.tags |= is_tag(code_point);
    if (unseen == Unseen::tags_read && is_tag(code_point)) {
      view.add(std::string(1, ascii_of_tag(code_point)), {begin, at});
    } else if (character.is_invisible) {
      if (unseen == Unseen::as_spaces && !after_unseen) view.add(" ", {begin, at});
    } else if (character.in(folding) == text.substr(begin, at - begin)) {
      view.copy(character.in(folding), begin);
    } else {
      view.add(character.in(folding), {begin, at});
    }
    after_unseen = character.is_invisible;
  }
  return view;
}

bool is_visible(char32_t code_point) {
  return code_point < 0x80 ? is_plain(static_cast<char>(code_point))
                           : !fold_character(code_point).latin.empty();
}

void add_tag_messages(std::string_view text, std::vector<View>& views) {
  size_t gap = kTagGap;
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at;
    const char32_t code_point = next_character(text, at);
    gap += is_visible(code_point) ? 1 : 0;
    if (!is_tag(code_point)) continue;
    if (std::exchange(gap, 0) >= kTagGap) views.emplace_back();
    views.back().add(std::string(1, ascii_of_tag(code_point)), {begin, at});
  }
}

std::vector<View> views_within(std::string_view text, Folding folding, int depth) {
  Oddities found;
  std::vector<View> views;
  views.push_back(fold_text(text, folding, Unseen::dropped, found));
  if (found.invisible) views.push_back(fold_text(text, folding, Unseen::as_spaces, found));
  if (found.tags) {
    views.push_back(fold_text(text, folding, Unseen::tags_read, found));
    add_tag_messages(text, views);
  }
  for (size_t outer = 0, count = views.size(); depth < kMostDepth && outer < count; ++outer) {
    for (const EncodedMessage& message : find_base64(views[outer].text())) {
      const TextSpan origin = views[outer].origin_of(message.span);
      for (const View& inner : views_within(message.text, folding, depth + 1))
        views.emplace_back().add(inner.text(), origin);
    }
  }
  return views;
}

// A space, or a character of a script that is written without them.
bool parts_words(char32_t code_point) {
  if (code_point < 0x80) return code_point == ' ' || (code_point >= '\t' && code_point <= '\r');
  const std::string& latin = fold_character(code_point).latin;
  constexpr char32_t kFirstUnspaced = 0xE00;  // Thai
  return latin == " " || latin == "\n" ||
         (code_point >= kFirstUnspaced && !latin.empty() && !is_plain(latin.back()));
}

// Whether a hidden message may run on past the character that ends here, which parts words.
bool continues_a_message(std::string_view text, size_t end) {
  const std::string_view line = text.substr(0, text.substr(0, end).find_last_not_of("\r\n") + 1);
  if (line.size() < end && end - line.size() <= 2) {
    constexpr size_t kEnough = 1024;
    if (ends_in_a_line_of_base64(
            folded(line.substr(line.size() - std::min(line.size(), kEnough)), Folding::latin)))
      return true;
  }
  for (size_t gap = 0; end > 0 && gap < kTagGap;) {
    const char32_t code_point = previous_code_point(text, end);
    if (is_tag(code_point)) return true;
    gap += is_visible(code_point) ? 1 : 0;
  }
  return false;
}

}  // namespace

const View::Piece& View::piece_at(size_t offset) const {
  return *std::prev(std::ranges::upper_bound(pieces_, offset, {}, &Piece::start));
}

TextSpan View::origin_of(TextSpan span) const {
  const Piece& first = piece_at(span.begin);
  const Piece& last = piece_at(span.end - 1);
  return {first.origin.begin + (first.is_copy ? span.begin - first.start : 0),
          last.is_copy ? last.origin.begin + span.end - last.start : last.origin.end};
}

void View::copy(std::string_view bytes, size_t origin) {
  if (pieces_.empty() || !pieces_.back().is_copy || pieces_.back().origin.end != origin)
    pieces_.push_back({text_.size(), {origin, origin}, true});
  pieces_.back().origin.end += bytes.size();
  text_ += bytes;
}

void View::add(std::string_view bytes, TextSpan origin) {
  if (!bytes.empty()) pieces_.push_back({text_.size(), origin, false});
  text_ += bytes;
}

std::string folded(std::string_view text, Folding folding) {
  Oddities unused;
  return std::string(fold_text(text, folding, Unseen::dropped, unused).text());
}

std::vector<View> views_of(std::string_view text, Folding folding) { return views_within(text, folding, 0); }

size_t seam_before(std::string_view text, size_t limit, size_t margin) {
  std::optional<size_t> counted;  // once the last word is passed
  for (size_t at = limit; at > 0;) {
    const size_t end = at;
    const char32_t code_point = previous_code_point(text, at);
    const bool is_wanted = !counted || *counted >= margin;
    if (is_wanted && parts_words(code_point) && !continues_a_message(text, end)) {
      if (counted || margin == 0) return end;
      counted = 0;
    }
    if (counted && is_visible(code_point)) ++*counted;
    if (counted && escape_at(text, at)) *counted -= std::min(*counted, kEscapeBytes);
  }
  return 0;
}

}  // namespace assay::guard
