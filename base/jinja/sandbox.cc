#include "base/jinja/sandbox.h"

#include <fmt/core.h>

#include "base/text.h"

namespace assay::jinja {
namespace {

using Kind = Object::Kind;

// `words` has a space before and after each.
bool is_among(std::string_view name, std::string_view words) {
  return name.size() < words.size() && words.find(fmt::format(" {} ", name)) != std::string_view::npos;
}

std::string_view python_attributes(Kind kind) {
  switch (kind) {
    case Kind::boolean:
    case Kind::integer:
    case Kind::real:
      return " as_integer_ratio bit_count bit_length conjugate denominator from_bytes fromhex hex imag "
             "is_integer numerator real to_bytes ";
    case Kind::text:
      return " capitalize casefold center count encode endswith expandtabs find format format_map index "
             "isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace "
             "istitle isupper join ljust lower lstrip maketrans partition removeprefix removesuffix replace "
             "rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title "
             "translate upper zfill ";
    case Kind::list: return " append clear copy count extend index insert pop remove reverse sort ";
    case Kind::tuple: return " count index ";
    case Kind::range: return " count index start step stop ";
    case Kind::view: return " isdisjoint mapping ";
    case Kind::iterator: return " close gi_running gi_suspended gi_yieldfrom send throw ";
    case Kind::loop: return " changed cycle ";
    case Kind::map: return " clear copy fromkeys get items keys pop popitem setdefault update values ";
    case Kind::macro: return " arguments caller catch_kwargs catch_varargs explicit_caller name ";
    case Kind::function: return " fromkeys ";
    default: return "";
  }
}

}  // namespace

void refuse_python_variable(std::string_view name, bool in_macro) {
  if (is_among(name, " cycler joiner lipsum self ") || (in_macro && is_among(name, " kwargs varargs "))) {
    refuse(fmt::format("the variable '{}' is not supported", name), "Rewrite the template without it.");
  }
}

void refuse_python_attribute(const Object& owner, std::string_view name) {
  if (!name.starts_with("__") && !is_among(name, python_attributes(owner.kind()))) return;
  refuse(fmt::format("the attribute {} of {} is not supported", excerpt(name), describe(owner)),
         "If it is a method, call it with ().");
}

void refuse_private_name(const Object& name) {
  if (!name.is(Kind::text) || !name.text().starts_with('_')) return;
  refuse(fmt::format("a namespace may not hold {}", excerpt(name.text())),
         "Choose a name that does not start with an underscore.");
}

void refuse_method_keywords(std::string_view method, const Pairs& keywords) {
  if (keywords.empty() || is_among(method, " format rsplit split ")) return;
  refuse(fmt::format("'{}' takes no name=value", method), "Give its arguments in order, without names.");
}

}  // namespace assay::jinja
