#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The algorithms of Python's `str`. A negative `most` means no limit.
namespace assay::jinja {

enum class Side { left, right, both };

std::string_view strip_characters(std::string_view text, std::string_view characters, Side side);

// Both make at most `most` cuts, starting from `side`. The separator is not empty.
std::vector<std::string_view> split_at(std::string_view text, std::string_view separator, int64_t most,
                                       Side side);
std::vector<std::string_view> split_at_spaces(std::string_view text, int64_t most, Side side);

std::vector<std::string_view> split_lines(std::string_view text);

std::string replace(std::string_view text, std::string_view old, std::string_view fresh, int64_t most);
std::string capitalize(std::string_view text);
std::string escape_html(std::string_view text);  // as MarkupSafe does

// The method starts a word after anything but a letter ("It'S"); the filter only after a space, a hyphen or
// an opening bracket ("It's").
std::string title_as_method(std::string_view text);
std::string title_as_filter(std::string_view text);

}  // namespace assay::jinja
