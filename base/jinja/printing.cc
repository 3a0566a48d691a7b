#include "base/jinja/printing.h"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include <cmath>

#include "base/jinja/operators.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

using Kind = Object::Kind;

std::string repr_real(double real) {
  if (std::isnan(real)) return "nan";
  // fmt picks the same digits as Python, and turns to an exponent at the same sizes.
  const std::string digits = fmt::format("{}", real);
  return digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
}

bool is_printable(uint32_t code) {
  return code == ' ' || (U_GET_GC_MASK(static_cast<UChar32>(code)) & (U_GC_C_MASK | U_GC_Z_MASK)) == 0;
}

std::string repr_text(std::string_view text) {
  const auto has = [&](char mark) { return text.find(mark) != std::string_view::npos; };
  const char quote = has('\'') && !has('"') ? '"' : '\'';
  std::string out(1, quote);
  for (size_t offset = 0; offset < text.size();) {
    const uint32_t code = next_code_point(text, offset);
    if (code == '\\' || code == static_cast<uint32_t>(quote)) out += '\\';
    if (is_printable(code)) {
      append_code_point(out, code);
    } else if (code == '\n' || code == '\r' || code == '\t') {
      out += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    } else if (code <= 0xFF) {
      out += fmt::format("\\x{:02x}", code);
    } else {
      out += code <= 0xFFFF ? fmt::format("\\u{:04x}", code) : fmt::format("\\U{:08x}", code);
    }
  }
  return out + quote;
}

std::string repr_members(const Object& container) {
  std::vector<std::string> members;
  for (const Object& item : container.items()) members.push_back(repr(item));
  for (const auto& [key, value] : container.pairs()) members.push_back(repr(key) + ": " + repr(value));
  return join(members, ", ");
}

void dump_text(std::string& out, std::string_view text, bool ascii) {
  constexpr std::string_view kSpecial = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  out += '"';
  for (size_t offset = 0; offset < text.size();) {
    const size_t start = offset;
    const uint32_t code = next_code_point(text, offset);
    if (const size_t special = kSpecial.find(text[start]); special != std::string_view::npos) {
      out += {'\\', kLetters[special]};
    } else if (code >= ' ' && (code <= '~' || !ascii)) {
      out += text.substr(start, offset - start);
    } else if (code <= 0xFFFF) {
      out += fmt::format("\\u{:04x}", code);
    } else {
      out += fmt::format("\\u{:04x}\\u{:04x}", uint32_t{U16_LEAD(code)}, uint32_t{U16_TRAIL(code)});
    }
  }
  out += '"';
}

std::string json_scalar(const Object& object) {
  if (object.is(Kind::none)) return "null";
  if (object.is(Kind::boolean)) return object.integer() != 0 ? "true" : "false";
  if (!object.is_number()) refuse_kind("write as JSON", object, "Give text, a number, a list or a map.");
  if (std::isnan(object.number())) return "NaN";
  if (std::isinf(object.number())) return object.number() > 0 ? "Infinity" : "-Infinity";
  return repr(object);
}

void start_line(std::string& out, const JsonStyle& style, size_t depth) {
  if (!style.indent) return;
  check_size(out.size() + depth * style.indent->size());
  out += '\n';
  for (size_t level = 0; level < depth; ++level) out += *style.indent;
}

void dump(std::string& out, const Object& object, const JsonStyle& style, size_t depth) {
  check_size(out.size());
  if (object.is(Kind::text)) return dump_text(out, object.text(), style.ascii);
  const bool is_map = object.is(Kind::map);
  if (!is_map && !object.is(Kind::list) && !object.is(Kind::tuple)) {
    out += json_scalar(object);
    return;
  }

  List keys;
  for (const auto& pair : object.pairs()) keys.push_back(pair.first);
  const std::vector<size_t> order = style.sort_keys ? sorted_order(keys, false) : std::vector<size_t>();
  const size_t count = is_map ? keys.size() : object.items().size();
  out += is_map ? '{' : '[';
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) out += style.comma;
    start_line(out, style, depth + 1);
    if (is_map) {
      const auto& [key, value] = object.pairs()[style.sort_keys ? order[i] : i];
      dump_text(out, key.is(Kind::text) ? key.text() : json_scalar(key), style.ascii);
      out += style.colon;
      dump(out, value, style, depth + 1);
    } else {
      dump(out, object.items()[i], style, depth + 1);
    }
  }
  if (count > 0) start_line(out, style, depth);
  out += is_map ? '}' : ']';
}

}  // namespace

void print(std::string& out, const Object& object) {
  if (object.is(Kind::text)) {
    out += object.text();
  } else if (!object.is(Kind::omitted) && !object.is(Kind::lenient)) {
    out += repr(object);
  }
  check_size(out.size());
}

std::string to_text(const Object& object) {
  std::string text;
  print(text, object);
  return text;
}

std::string repr(const Object& object) {
  object.require_plain();
  switch (object.kind()) {
    case Kind::none: return "None";
    case Kind::boolean: return object.integer() != 0 ? "True" : "False";
    case Kind::integer: return std::to_string(object.integer());
    case Kind::real: return repr_real(object.number());
    case Kind::text: return repr_text(object.text());
    case Kind::list: return "[" + repr_members(object) + "]";
    case Kind::tuple: return "(" + repr_members(object) + (object.items().size() == 1 ? ",)" : ")");
    case Kind::map: return "{" + repr_members(object) + "}";
    default: refuse_kind("print", object, "Print text, a number, a list or a map.");
  }
}

std::string dump_json(const Object& object, const JsonStyle& style) {
  std::string out;
  dump(out, object, style, 0);
  return out;
}

}  // namespace assay::jinja
