#pragma once

#include <string>
#include <string_view>
#include <vector>

// Text from users and models, made inert for each format. All of it comes out as valid UTF-8.
namespace assay::escape {

// Control characters are spelt out, as \x1b, apart from those in `kept`.
std::string printable(std::string_view text, std::string_view kept = "");

// For an attribute in double quotes, or an element's content.
std::string xml(std::string_view text);

// For one line or a table's cell. Long text is cut short.
std::string markdown(std::string_view text);

// A whole cell, which no spreadsheet takes for a formula.
std::string csv(std::string_view text);
// A row of such cells, as RFC 4180 has it.
std::string csv_line(std::vector<std::string> cells);

// A whole string, in its quotes. Prometheus and YAML escape alike.
std::string quoted(std::string_view text);

// The two parts of a GitHub workflow command.
std::string command_message(std::string_view text);
std::string command_property(std::string_view text);

}  // namespace assay::escape
