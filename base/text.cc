#include "base/text.h"

#include <fmt/core.h>
#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/log.h"

namespace assay {
namespace {

bool is_continuation_byte(char byte) { return U8_IS_TRAIL(byte); }

// Negative for a malformed sequence.
UChar32 read_code_point(std::string_view text, size_t& offset) {
  UChar32 code_point = 0;
  U8_NEXT(text.data(), offset, text.size(), code_point);
  return code_point;
}

using CaseMapping = void (*)(const char*, uint32_t, icu::StringPiece, icu::ByteSink&, icu::Edits*,
                             UErrorCode&);

std::string map_case(std::string_view text, CaseMapping mapping) {
  std::string mapped;
  icu::StringByteSink<std::string> sink(&mapped);
  UErrorCode status = U_ZERO_ERROR;
  mapping("", 0, icu::StringPiece(text.data(), static_cast<int32_t>(text.size())), sink, nullptr, status);
  return mapped;
}

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string convert_to_utf8(std::string_view bytes, const char* encoding) {
  std::string text;
  icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), encoding).toUTF8String(text);
  return text;
}

Place place_in(std::string_view bytes, size_t offset, const std::string& file) {
  return {file, 1 + static_cast<int>(std::ranges::count(bytes.substr(0, offset), '\n'))};
}

// Western accents stand among plain letters, and other scripts fill whole words.
bool is_of_another_script(std::string_view bytes) {
  const auto is_high = [](unsigned char byte) { return byte >= 0x80; };
  const auto is_accented = [](unsigned char byte) { return byte >= 0xC0; };
  int64_t balance = 0;
  for (auto run = bytes.begin(); (run = std::find_if(run, bytes.end(), is_high)) != bytes.end();) {
    const auto end = std::find_if_not(run, bytes.end(), is_high);
    const bool is_word = end - run >= 4 && std::count_if(run, end, is_accented) >= 2 && run[0] != run[1];
    balance += is_word ? end - run : run - end;
    run = end;
  }
  return balance > 0;
}

// Any bytes are valid in it, so it is never certain.
std::string from_windows_1252(std::string_view bytes, size_t first_accent, const std::string& file) {
  const Place place = place_in(bytes, first_accent, file);
  if (is_of_another_script(bytes))
    throw bad_input(place, "this is neither UTF-8 nor a Western text in Windows-1252",
                    "Save it as UTF-8; in Excel, that is \"CSV UTF-8\".");
  const size_t word = bytes.find_last_of(" \t\r\n,;", first_accent) + 1;  // npos + 1 is 0
  const std::string sample = convert_to_utf8(bytes.substr(word, first_accent - word + 12), "windows-1252");
  log_info(fmt::format("{}: read as Windows-1252; if {} is wrong, save the file as UTF-8", to_string(place),
                       excerpt(sample)));
  return convert_to_utf8(bytes, "windows-1252");
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

char32_t next_code_point(std::string_view text, size_t& offset) {
  const UChar32 code_point = read_code_point(text, offset);
  return code_point < 0 ? U'\uFFFD' : static_cast<char32_t>(code_point);
}

char32_t previous_code_point(std::string_view text, size_t& offset) {
  text = text.substr(0, offset);
  do {
    --offset;
  } while (offset > 0 && text.size() - offset < U8_MAX_LENGTH && is_continuation_byte(text[offset]));
  size_t end = offset;
  const char32_t code_point = next_code_point(text, end);
  if (end == text.size()) return code_point;
  offset = text.size() - 1;
  return U'\uFFFD';
}

void append_code_point(std::string& text, char32_t code_point) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code_point);
  text.append(bytes.data(), size);
}

size_t count_code_points(std::string_view text) {
  return text.size() - static_cast<size_t>(std::count_if(text.begin(), text.end(), is_continuation_byte));
}

std::string_view whole_characters(std::string_view text) {
  for (size_t tail = 1; tail <= std::min<size_t>(3, text.size()); ++tail) {
    const auto length =
        static_cast<size_t>(std::countl_one(static_cast<unsigned char>(text[text.size() - tail])));
    if (length != 1) return length > tail ? text.substr(0, text.size() - tail) : text;
  }
  return text;
}

std::string mend_utf8(std::string_view text) {
  std::string mended;
  for (size_t offset = 0; offset < text.size();) append_code_point(mended, next_code_point(text, offset));
  return mended;
}

bool is_space(char32_t code_point) {
  const auto within = [&](char32_t first, char32_t last) {
    return code_point >= first && code_point <= last;
  };
  return within(0x09, 0x0D) || within(0x1C, 0x20) || within(0x2000, 0x200A) ||
         std::u32string_view(U"\u0085\u00A0\u1680\u2028\u2029\u202F\u205F\u3000").find(code_point) !=
             std::u32string_view::npos;
}

std::string_view strip_left(std::string_view text) {
  for (size_t next = 0; !text.empty() && is_space(next_code_point(text, next)); next = 0) {
    text.remove_prefix(next);
  }
  return text;
}

std::string_view strip_right(std::string_view text) {
  for (size_t end = text.size(); end > 0 && is_space(previous_code_point(text, end));) {
    text = text.substr(0, end);
  }
  return text;
}

std::string_view strip(std::string_view text) { return strip_left(strip_right(text)); }

std::string to_lower(std::string_view text) { return map_case(text, icu::CaseMap::utf8ToLower); }

std::string to_upper(std::string_view text) { return map_case(text, icu::CaseMap::utf8ToUpper); }

std::string to_nfc(std::string_view text) {
  std::string composed;
  icu::StringByteSink<std::string> sink(&composed);
  UErrorCode status = U_ZERO_ERROR;
  icu::Normalizer2::getNFCInstance(status)->normalizeUTF8(0, {text.data(), static_cast<int32_t>(text.size())},
                                                          sink, nullptr, status);
  return composed;
}

std::string without_punctuation(std::string_view text) {
  std::string kept;
  for (size_t offset = 0; offset < text.size();) {
    const auto code_point = static_cast<UChar32>(next_code_point(text, offset));
    if ((code_point < 128 ? std::ispunct(code_point) : u_ispunct(code_point)) == 0)
      append_code_point(kept, code_point);
  }
  return kept;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

std::optional<int64_t> parse_integer(std::string_view text) { return parse_whole_text<int64_t>(text); }

std::optional<double> parse_real(std::string_view text) {
  const auto real = parse_whole_text<double>(text);
  return real && std::isfinite(*real) ? real : std::nullopt;
}

std::string decode_text(std::string bytes, const std::string& file) {
  const std::string_view view = bytes;
  if (view.starts_with("\xFF\xFE")) return convert_to_utf8(view.substr(2), "UTF-16LE");
  if (view.starts_with("\xFE\xFF")) return convert_to_utf8(view.substr(2), "UTF-16BE");
  // With no mark, UTF-16 shows in the zero half of its first character.
  if (view.size() >= 2 && (view[0] == '\0') != (view[1] == '\0')) {
    return convert_to_utf8(view, view[0] == '\0' ? "UTF-16BE" : "UTF-16LE");
  }

  size_t first_malformed = std::string_view::npos;
  // Windows-1252 is UTF-8 by chance here and there, as in „groß“, but never spells a Western letter or mark.
  size_t malformed = 0;
  size_t others = 0;
  bool has_utf8 = false;
  for (size_t offset = 0; offset < view.size();) {
    const size_t start = offset;
    const UChar32 code_point = read_code_point(view, offset);
    if (code_point < 0) first_malformed = std::min(first_malformed, start);
    malformed += code_point < 0 ? 1 : 0;
    others += code_point > 0x7F ? 1 : 0;
    has_utf8 |= code_point > 0x7F && (code_point < 0x180 || code_point >> 8 == 0x20 || code_point == 0xFEFF);
  }
  if (first_malformed == std::string_view::npos) {
    if (view.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    return bytes;
  }
  if (!has_utf8 && malformed > others) return from_windows_1252(view, first_malformed, file);
  throw bad_input(place_in(view, first_malformed, file),
                  "this line is not UTF-8, though other parts of the file are",
                  "Save the whole file as UTF-8.");
}

std::string_view without_fence(std::string_view text) {
  constexpr std::string_view kFence = "```";
  const std::string_view fenced = strip_right(text);
  const size_t start = fenced.find_first_of("\r\n");
  if (!fenced.starts_with(kFence) || !fenced.ends_with(kFence) || start == std::string_view::npos)
    return text;
  return fenced.substr(start, fenced.size() - kFence.size() - start);
}

std::string suggest(std::string_view given, const std::vector<std::string>& known) {
  const std::string wanted = to_lower(given);
  std::string nearest;
  std::string stem;
  size_t best = std::max<size_t>(2, wanted.size() / 3) + 1;
  for (const std::string& name : known) {
    if (wanted.starts_with(name + "_") && name.size() > stem.size()) stem = name;
    if (const size_t distance = edit_distance(wanted, to_lower(name));
        distance < std::min(best, name.size())) {
      best = distance;
      nearest = name;
    }
  }
  // lm-eval's names are often longer, as lambada_openai is, and that is likelier than three typing errors.
  if (!stem.empty() && best > 2) nearest = stem;
  const std::string remedy = nearest.empty() ? "" : fmt::format("Did you mean '{}'? ", nearest);
  return remedy + fmt::format("Use one of: {}.", join(known, ", "));
}

std::string excerpt(std::string_view text) {
  constexpr size_t kMostBytes = 60;
  std::string shown = "'";
  size_t offset = 0;
  while (offset < std::min(text.size(), kMostBytes)) {
    const char32_t code_point = next_code_point(text, offset);
    // GitHub's runner obeys "##[" anywhere in a line.
    const bool opens_command = code_point == '[' && shown.ends_with("##");
    if (code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0) || opens_command) {
      shown += code_point == '\n' ? "\\n" : fmt::format("\\x{:02x}", static_cast<uint32_t>(code_point));
    } else {
      append_code_point(shown, code_point);
    }
  }
  return shown + (offset < text.size() ? "...'" : "'");
}

std::string with_commas(int64_t number) {
  std::string digits = std::to_string(number);
  const size_t sign = number < 0 ? 1 : 0;
  for (size_t end = digits.size(); end > sign + 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

}  // namespace assay
