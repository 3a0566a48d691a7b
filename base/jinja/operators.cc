#include "base/jinja/operators.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/jinja/access.h"
#include "base/jinja/bounds.h"
#include "base/jinja/printing.h"
#include "base/jinja/strings.h"

namespace assay::jinja {
namespace {

using Kind = Object::Kind;

bool both(Kind kind, const Object& a, const Object& b) { return a.is(kind) && b.is(kind); }

[[noreturn]] void refuse_operands(std::string_view symbol, const Object& a, const Object& b) {
  a.require_defined();
  b.require_defined();
  refuse(fmt::format("cannot apply '{}' to {} and {}", symbol, describe(a), describe(b)),
         "Convert one side with '| int', '| string' or '| list'; to build text, use '~'.");
}

[[noreturn]] void refuse_overflow() {
  refuse("a whole number exceeds 64 bits", "Convert it with '| float'.");
}

int64_t multiply(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) refuse_overflow();
  return product;
}

int64_t power(int64_t base, int64_t exponent) {
  if (exponent == 0) return 1;
  const int64_t root = power(base, exponent / 2);
  return multiply(multiply(root, root), exponent % 2 == 1 ? base : 1);
}

int64_t calculate_whole(std::string_view symbol, int64_t a, int64_t b) {
  if (symbol == "*") return multiply(a, b);
  if (symbol == "**") return power(a, b);
  if (symbol == "+" || symbol == "-") {
    int64_t sum = 0;
    if (symbol == "+" ? __builtin_add_overflow(a, b, &sum) : __builtin_sub_overflow(a, b, &sum)) {
      refuse_overflow();
    }
    return sum;
  }
  if (b == -1) return symbol == "%" ? 0 : multiply(a, -1);  // the one division that can overflow
  // C++ rounds a quotient towards zero, and Python rounds it down.
  const int64_t excess = a % b != 0 && (a < 0) != (b < 0) ? 1 : 0;
  return symbol == "%" ? a % b + excess * b : a / b - excess;
}

double calculate_real(std::string_view symbol, double a, double b) {
  if (symbol == "+") return a + b;
  if (symbol == "-") return a - b;
  if (symbol == "*") return a * b;
  if (symbol == "/") return a / b;
  if (symbol == "**") {
    const double result = std::pow(a, b);
    if (!std::isfinite(result)) refuse("'**' gives no finite real number", "Check its base and exponent.");
    return result;
  }
  double remainder = std::fmod(a, b);
  if (remainder != 0 && (remainder < 0) != (b < 0)) remainder += b;
  return symbol == "%" ? std::copysign(remainder, b) : std::copysign(std::round((a - remainder) / b), a / b);
}

Object calculate_numbers(std::string_view symbol, const Object& a, const Object& b) {
  if (b.number() == 0 && (symbol[0] == '/' || symbol == "%")) {
    refuse("division by zero", "Test the divisor with 'if' first.");
  }
  const bool stays_whole =
      a.is_whole() && b.is_whole() && symbol != "/" && (symbol != "**" || b.integer() >= 0);
  return stays_whole ? Object::integer(calculate_whole(symbol, a.integer(), b.integer()))
                     : Object::real(calculate_real(symbol, a.number(), b.number()));
}

bool is_repeatable(const Object& object) {
  return object.is(Kind::text) || object.is(Kind::list) || object.is(Kind::tuple);
}

Object repeat(const Object& unit, int64_t times) {
  unit.require_plain();
  const size_t bytes = unit.weight() - sizeof(Object);
  const size_t count = bytes == 0 || times < 0 ? 0 : std::min<size_t>(times, kMostBytes + 1);
  check_size(count * bytes);
  if (unit.is(Kind::text)) {
    std::string text;
    for (size_t i = 0; i < count; ++i) text += unit.text();
    return Object::text(text);
  }
  List items(count * unit.items().size());
  for (size_t i = 0; i < items.size(); ++i) items[i] = unit.items()[i % unit.items().size()];
  return Object::sequence(unit.kind(), std::move(items));
}

bool equal_maps(const Pairs& a, const Pairs& b) {
  if (a.size() != b.size()) return false;
  for (const auto& [key, value] : a) {
    const Object* twin = find_key(b, key);
    if (twin == nullptr || !equal(value, *twin)) return false;
  }
  return true;
}

std::string as_markup(const Object& text) {
  return text.is_markup() ? text.text() : escape_html(text.text());
}

void refuse_undefined(const Object& object) {
  if (object.is(Kind::undefined)) object.require_defined();
}

}  // namespace

bool is_true(const Object& object) {
  refuse_undefined(object);
  if (!object.is_defined() || object.is(Kind::none)) return false;
  if (object.is_number()) return object.number() != 0;
  if (object.is(Kind::text)) return !object.text().empty();
  if (object.is(Kind::map)) return !object.pairs().empty();
  return !(object.is_indexed() || object.is(Kind::view)) || !object.items().empty();
}

bool equal(const Object& a, const Object& b) {
  refuse_undefined(a);
  refuse_undefined(b);
  Budget::spend(1 + std::min(a.steps(), b.steps()));
  if (a.is_whole() && b.is_whole()) return a.integer() == b.integer();
  if (a.is_number() && b.is_number()) return a.number() == b.number();
  if (a.kind() != b.kind()) return false;
  if (a.is(Kind::text)) return a.text() == b.text();
  if (a.is(Kind::map)) return equal_maps(a.pairs(), b.pairs());
  if (a.is(Kind::none) || a.is(Kind::lenient)) return true;
  if (!a.is_indexed()) refuse_operands("==", a, b);
  return std::equal(a.items().begin(), a.items().end(), b.items().begin(), b.items().end(), equal);
}

bool less(const Object& a, const Object& b) { return compare("<", a, b); }

bool contains(const Object& container, const Object& item) {
  if (container.is(Kind::map)) {
    item.require_hashable();
    return find_key(container.pairs(), item) != nullptr;
  }
  if (container.is(Kind::text)) {
    if (!item.is(Kind::text)) refuse_operands("in", item, container);
    Budget::spend_on_search(container.text().size(), item.text().size());
    return container.text().find(item.text()) != std::string::npos;
  }
  const Object members = iterate(container);
  for (const Object& member : members.items()) {
    if (equal(member, item)) return true;
  }
  return false;
}

std::vector<size_t> sorted_order(const List& keys, bool descending) {
  std::vector<size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  for (const Object& key : keys) {
    if (!equal(key, key)) refuse("cannot sort numbers that include nan", "Leave it out with 'select'.");
  }
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t i, size_t j) { return compare(descending ? ">" : "<", keys[i], keys[j]); });
  return order;
}

bool compare(std::string_view symbol, const Object& a, const Object& b) {
  if (symbol == "==" || symbol == "!=") return equal(a, b) == (symbol == "==");
  if (symbol.ends_with("in")) return contains(b, a) == (symbol == "in");

  Budget::spend(1 + std::min(a.steps(), b.steps()));
  const auto holds = [&](const auto& x, const auto& y) {
    return (symbol[0] == '<' ? x < y : x > y) || (symbol.ends_with('=') && x == y);
  };
  if (a.is_whole() && b.is_whole()) return holds(a.integer(), b.integer());
  if (a.is_number() && b.is_number()) return holds(a.number(), b.number());
  if (both(Kind::text, a, b)) return holds(a.text(), b.text());  // UTF-8 sorts as its code points do
  if (!both(Kind::list, a, b) && !both(Kind::tuple, a, b)) refuse_operands(symbol, a, b);
  const List& left = a.items();
  const List& right = b.items();
  const auto [x, y] = std::mismatch(left.begin(), left.end(), right.begin(), right.end(), equal);
  return x != left.end() && y != right.end() ? compare(symbol, *x, *y) : holds(left.size(), right.size());
}

Object calculate(std::string_view symbol, const Object& a, const Object& b) {
  if (symbol == "+" && both(Kind::text, a, b) && (a.is_markup() || b.is_markup())) {
    return Object::markup(as_markup(a) + as_markup(b));
  }
  if (symbol == "~" || (symbol == "+" && both(Kind::text, a, b))) {
    std::string text = to_text(a);
    print(text, b);
    return Object::text(text);
  }
  if (a.is_number() && b.is_number()) return calculate_numbers(symbol, a, b);
  if (symbol == "+" && (both(Kind::list, a, b) || both(Kind::tuple, a, b))) {
    List items = a.items();
    for (const Object& item : b.items()) items.push_back(item);
    return Object::sequence(a.kind(), std::move(items));
  }
  if (symbol == "*" && is_repeatable(a) && b.is_whole()) return repeat(a, b.integer());
  if (symbol == "*" && is_repeatable(b) && a.is_whole()) return repeat(b, a.integer());
  refuse_operands(symbol, a, b);
}

const Object* find_key(const Pairs& pairs, const Object& key) {
  refuse_undefined(key);
  for (const auto& pair : pairs) {
    if (equal(pair.first, key)) return &pair.second;
  }
  return nullptr;
}

void set_key(Pairs& pairs, const Object& key, const Object& value) {
  key.require_defined();
  key.require_hashable();
  for (auto& pair : pairs) {
    if (equal(pair.first, key)) {
      pair.second = value;
      return;
    }
  }
  pairs.emplace_back(key, value);
}

}  // namespace assay::jinja
