#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Unicode text, held as UTF-8. Whitespace is Python's, since prompts must equal those that Python builds.
namespace assay {

// Reads the code point at `offset` and moves past it. A malformed sequence reads as U+FFFD.
char32_t next_code_point(std::string_view text, size_t& offset);
// Reads the code point that ends at `offset` and moves before it.
char32_t previous_code_point(std::string_view text, size_t& offset);
void append_code_point(std::string& text, char32_t code_point);
size_t count_code_points(std::string_view text);
// Without a last character that more bytes could still complete.
std::string_view whole_characters(std::string_view text);
// With U+FFFD for each malformed sequence.
std::string mend_utf8(std::string_view text);

bool is_space(char32_t code_point);
std::string_view strip_left(std::string_view text);
std::string_view strip_right(std::string_view text);
std::string_view strip(std::string_view text);

std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
std::string to_nfc(std::string_view text);
// Drops ASCII's symbols too, as Python's `string.punctuation` has them.
std::string without_punctuation(std::string_view text);

std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

// Nothing unless the whole text is one finite decimal number.
std::optional<int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);

// A file's bytes as UTF-8 with no byte-order mark. Reads UTF-8, UTF-16, and Windows-1252 where the bytes are
// neither. A mixture of encodings, or one of another script, is an error in `file`.
std::string decode_text(std::string bytes, const std::string& file);

// What is pasted from a chat often comes inside a Markdown fence. Its lines keep their numbers.
std::string_view without_fence(std::string_view text);

// A remedy for a name that is not among `known`: the nearest if one is near, and the list.
std::string suggest(std::string_view given, const std::vector<std::string>& known);

// The start of a user's text on one line, in quotes, with control characters escaped: safe in a message.
std::string excerpt(std::string_view text);

// 1234567 as "1,234,567".
std::string with_commas(int64_t number);

}  // namespace assay
