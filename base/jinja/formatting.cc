#include "base/jinja/formatting.h"

#include "base/jinja/bounds.h"
#include "base/jinja/operators.h"
#include "base/jinja/printing.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

[[noreturn]] void refuse_field(std::string_view field) {
  refuse("the format " + excerpt(field) + " is not supported", "Build the text with '~'.");
}

[[noreturn]] void refuse_values(std::string_view pattern) {
  refuse("the values do not match the format " + excerpt(pattern), "Give one value for each field.");
}

}  // namespace

Object format_percent(const Object& pattern, const Object& values) {
  pattern.require_plain();
  const List list = values.is(Object::Kind::tuple) ? values.items() : List{values};
  std::string_view rest = pattern.text();
  std::string out;
  size_t used = 0;
  for (size_t at = rest.find('%'); at != kNowhere; at = rest.find('%')) {
    Budget::spend(1);
    out += rest.substr(0, at);
    const std::string_view field = rest.substr(at, 2);
    if (field == "%%") {
      out += '%';
    } else if (used == list.size()) {
      refuse_values(pattern.text());
    } else if (field == "%s" || (field == "%d" && list[used].is(Object::Kind::integer))) {
      print(out, list[used++]);
    } else {
      refuse_field(rest.substr(at));
    }
    rest.remove_prefix(at + 2);
  }
  if (used != list.size()) refuse_values(pattern.text());
  return Object::text(out.append(rest));
}

Object format_braces(std::string_view pattern, const List& arguments, const Pairs& keywords) {
  std::string_view rest = pattern;
  std::string out;
  size_t unnumbered = 0;
  bool any_numbered = false;
  for (size_t at = rest.find_first_of("{}"); at != kNowhere; at = rest.find_first_of("{}")) {
    Budget::spend(1);
    out += rest.substr(0, at);
    rest.remove_prefix(at);
    if (rest.starts_with("{{") || rest.starts_with("}}")) {
      out += rest[0];
      rest.remove_prefix(2);
      continue;
    }
    const size_t end = rest.find_first_of("{}:!.[-", 1);
    if (rest[0] == '}' || end == kNowhere || rest[end] != '}') refuse_field(rest);
    const std::string_view name = rest.substr(1, end - 1);
    const auto number = parse_integer(name);
    any_numbered |= number.has_value();
    const Object* value = find_key(keywords, Object::text(name));
    if (name.empty() || number) {
      const size_t index = number ? *number : unnumbered++;
      if (index < arguments.size()) value = &arguments[index];
    }
    if (value == nullptr || (any_numbered && unnumbered > 0)) refuse_values(pattern);
    print(out, *value);
    rest.remove_prefix(end + 1);
  }
  return Object::text(out.append(rest));
}

}  // namespace assay::jinja
