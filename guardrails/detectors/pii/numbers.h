// A number that is written in groups of digits, and the readings that it may have.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "guardrails/detectors/pii/context.h"
#include "guardrails/detectors/pii/matches.h"

namespace assay::guard::pii {

struct Number {
  TextSpan span;
  std::string digits;
  std::string layout;  // such as "+# (###) ###-####"
  std::vector<std::string_view> groups;

  bool is_bare() const { return layout.size() == digits.size(); }
  // Its layout with spaces, if all of its groups are parted alike. Else nothing.
  std::string grouping() const;
};

// Whether it has an issuer's prefix and length, and passes Luhn's check.
bool is_card(std::string_view digits);

// A card or a national number.
std::optional<Match> read_identifier(std::string_view text, const Number& number, const Context& context);
std::optional<Match> read_phone(std::string_view text, const Number& number, const Context& context);

}  // namespace assay::guard::pii
