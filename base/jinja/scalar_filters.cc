// The filters that take their subject as one value.
#include <algorithm>
#include <cmath>

#include "base/jinja/builtins.h"
#include "base/jinja/formatting.h"
#include "base/jinja/operators.h"
#include "base/jinja/printing.h"
#include "base/jinja/regex_replace.h"
#include "base/jinja/strings.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

using Kind = Object::Kind;

template <std::string (*kMap)(std::string_view)>
Object mapped(const Call& call) {
  return Object::text(kMap(to_text(call.subject)));
}

Object string(const Call& call) {
  return call.subject.is(Kind::text) ? call.subject : Object::text(to_text(call.subject));
}

Object mark_safe(const Call& call) { return Object::markup(to_text(call.subject)); }

Object format(const Call& call) {
  if (!call.keywords.empty())
    refuse("'format' with name=value is not supported", "Give the values in order.");
  return format_percent(string(call), Object::sequence(Kind::tuple, call.arguments));
}

Object trim(const Call& call) {
  const std::string text = to_text(call.subject);
  return Object::text(call.given(0) ? strip_characters(text, call.text(0), Side::both) : strip(text));
}

Object replace_text(const Call& call) {
  return Object::text(replace(to_text(call.subject), to_text(call.arguments[0]), to_text(call.arguments[1]),
                              call.integer_or(2, -1)));
}

Object replace_pattern(const Call& call) {
  return Object::text(regex_replace(to_text(call.subject), call.text(0), call.text(1)));
}

// An indent is given as its text, or as a number of spaces.
std::string indentation(const Object& width) {
  return width.is(Kind::text) ? width.text() : calculate("*", Object::text(" "), width).text();
}

Object indent(const Call& call) {
  if (!call.subject.is(Kind::text)) refuse_kind("indent", call.subject, "Convert it with '| string'.");
  const std::string margin = call.given(0) ? indentation(call.arguments[0]) : "    ";
  const std::string text = call.subject.text() + "\n";  // so that a last, empty line counts
  const auto lines = split_lines(text);
  std::string indented;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (i > 0) indented += '\n';
    if (i == 0 ? call.flag(1) : !lines[i].empty() || call.flag(2)) indented += margin;
    indented += lines[i];
    check_size(indented.size());
  }
  return Object::text(indented);
}

Object tojson(const Call& call) {
  JsonStyle style{.sort_keys = call.flag(2), .ascii = call.flag(3)};
  if (call.given(0)) {
    style.indent = indentation(call.arguments[0]);
    style.comma = ",";
  }
  if (call.given(1)) {
    const Object& separators = call.arguments[1];
    if (!separators.is_indexed() || separators.items().size() != 2) {
      refuse_kind("take two separators from", separators, "Give a pair such as (',', ':').");
    }
    style.comma = to_text(separators.items()[0]);
    style.colon = to_text(separators.items()[1]);
  }
  return Object::text(dump_json(call.subject, style));
}

// transformers puts ensure_ascii first.
Object chat_tojson(const Call& call) {
  Call reordered = call;
  std::rotate(reordered.arguments.begin(), reordered.arguments.begin() + 1, reordered.arguments.end());
  return tojson(reordered);
}

Object or_default(const Call& call) {
  if (call.subject.is_defined() && (!call.flag(1) || is_true(call.subject))) return call.subject;
  return call.arguments[0].is(Kind::omitted) ? Object::text("") : call.arguments[0];
}

Object absolute(const Call& call) {
  if (call.subject.is(Kind::real)) return Object::real(std::fabs(call.subject.number()));
  if (!call.subject.is_whole()) refuse_kind("apply 'abs' to", call.subject, "Convert it with '| float'.");
  return calculate("*", call.subject, Object::integer(call.subject.integer() < 0 ? -1 : 1));
}

// Without what Python allows in a number and C++ does not: spaces, a plus, and underscores between digits.
std::string plain_number(std::string_view text) {
  text = strip(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto is_digit = [&](size_t i) { return i < text.size() && text[i] >= '0' && text[i] <= '9'; };
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '_' || !is_digit(i - 1) || !is_digit(i + 1)) plain += text[i];
  }
  return plain;
}

std::optional<double> read_real(const Object& object) {
  object.require_defined();
  if (object.is_number()) return object.number();
  if (!object.is(Kind::text)) return std::nullopt;
  const std::string plain = to_lower(plain_number(object.text()));
  if (plain == "nan" || plain == "-nan") return NAN;
  if (plain == "inf" || plain == "infinity") return HUGE_VAL;
  if (plain == "-inf" || plain == "-infinity") return -HUGE_VAL;
  return parse_real(plain);
}

Object to_real(const Call& call) {
  if (const auto real = read_real(call.subject)) return Object::real(*real);
  return call.arguments[0].is(Kind::omitted) ? Object::real(0) : call.arguments[0];
}

Object to_integer(const Call& call) {
  if (call.subject.is_whole()) return Object::integer(call.subject.integer());
  if (call.subject.is(Kind::text)) {
    if (const auto whole = parse_integer(plain_number(call.subject.text()))) return Object::integer(*whole);
  }
  if (const auto real = read_real(call.subject); real && !std::isnan(*real)) {
    if (std::fabs(*real) >= 0x1p63) refuse("a whole number exceeds 64 bits", "Convert it with '| float'.");
    return Object::integer(static_cast<int64_t>(*real));
  }
  return call.arguments[0].is(Kind::omitted) ? Object::integer(0) : call.arguments[0];
}

constexpr Builtin kFilters[] = {
    {"abs", absolute},
    {"capitalize", mapped<capitalize>},
    {"d", or_default, {"default_value", "boolean"}},
    {"default", or_default, {"default_value", "boolean"}},
    {"float", to_real, {"default"}},
    {"format", format, {Builtin::kAnything}, 0, Dialect::chat},
    {"indent", indent, {"width", "first", "blank"}},
    {"int", to_integer, {"default"}},
    {"lower", mapped<to_lower>},
    {"regex_replace", replace_pattern, {"pattern", "replacement"}, 2, Dialect::prompt},
    {"replace", replace_text, {"old", "new", "count"}, 2},
    {"safe", string, {}, 0, Dialect::prompt},  // nothing is ever escaped
    {"safe", mark_safe, {}, 0, Dialect::chat},
    {"string", string},
    {"title", mapped<title_as_filter>},
    {"tojson", tojson, {"indent", "separators", "sort_keys", "ensure_ascii"}, 0, Dialect::prompt},
    {"tojson", chat_tojson, {"ensure_ascii", "indent", "separators", "sort_keys"}, 0, Dialect::chat},
    {"trim", trim, {"chars"}},
    {"upper", mapped<to_upper>},
};

}  // namespace

std::span<const Builtin> scalar_filters() { return kFilters; }

}  // namespace assay::jinja
