#include "suites/instructions/instruction.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "suites/instructions/kinds.h"

namespace assay {
namespace {

std::string_view without_first_line(std::string_view text) {
  const size_t end = text.find('\n');
  return end == std::string_view::npos ? "" : text.substr(end + 1);
}

std::string_view without_last_line(std::string_view text) {
  const size_t end = text.rfind('\n');
  return end == std::string_view::npos ? "" : text.substr(0, end);
}

std::string without_asterisks(std::string_view text) {
  std::string plain(text);
  std::erase(plain, '*');
  return plain;
}

}  // namespace

Instruction::Instruction(const std::string& kind, const Value& arguments, const Place& place)
    : check_(std::make_shared<instructions::Check>(instructions::make_check(kind, arguments, place))) {}

bool Instruction::is_followed(std::string_view response) const {
  // A model may stop in the middle of a character, and patterns match no malformed byte.
  return !strip(response).empty() && (*check_)(mend_utf8(response));
}

bool Instruction::is_loosely_followed(std::string_view response) const {
  const std::array forms = {response, strip(without_first_line(response)), strip(without_last_line(response)),
                            strip(without_last_line(without_first_line(response)))};
  return std::ranges::any_of(forms, [&](std::string_view form) {
    return is_followed(form) || is_followed(without_asterisks(form));
  });
}

}  // namespace assay
