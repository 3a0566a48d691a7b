#pragma once

#include <string>

namespace assay::jinja {

// Replaces every match of an RE2 pattern. In the replacement, \1 to \9 are groups and \0 is the match.
std::string regex_replace(const std::string& text, const std::string& pattern,
                          const std::string& replacement);

}  // namespace assay::jinja
