// Jinja's tests: what follows `is`.
#include "base/jinja/builtins.h"
#include "base/jinja/operators.h"

namespace assay::jinja {
namespace {

using Kind = Object::Kind;

template <Kind... kKinds>
Object is_any(const Call& call) {
  return Object::boolean((call.subject.is(kKinds) || ...));
}

template <bool kWanted>
Object is_defined(const Call& call) {
  return Object::boolean(call.subject.is_defined() == kWanted);
}

template <bool kWanted>
Object is_exactly(const Call& call) {
  return Object::boolean(call.subject.is(Kind::boolean) && is_true(call.subject) == kWanted);
}

template <int kRemainder>
Object has_parity(const Call& call) {
  return Object::boolean(
      equal(calculate("%", call.subject, Object::integer(2)), Object::integer(kRemainder)));
}

Object is_divisible(const Call& call) {
  return Object::boolean(equal(calculate("%", call.subject, call.arguments[0]), Object::integer(0)));
}

// Whether two other values are one object is an accident of Python's memory.
Object is_same(const Call& call) {
  const Object& other = call.arguments[0];
  if (!other.is(Kind::none) && !other.is(Kind::boolean)) {
    refuse_kind("apply 'sameas' to", other, "Give it true, false or none, or compare with '=='.");
  }
  return Object::boolean(call.subject.is(other.kind()) && equal(call.subject, other));
}

template <char... kSymbol>
Object compares(const Call& call) {
  static constexpr std::array kLetters = {kSymbol...};
  return Object::boolean(compare({kLetters.data(), kLetters.size()}, call.subject, call.arguments[0]));
}

Object is_iterable(const Call& call) {
  const Object& subject = call.subject;
  if (subject.is(Kind::undefined)) subject.require_defined();
  return Object::boolean(subject.has_items() || subject.is(Kind::text) || subject.is(Kind::map) ||
                         subject.is(Kind::loop) || subject.is(Kind::lenient));
}

constexpr Builtin kTests[] = {
    {"boolean", is_any<Kind::boolean>},
    {"callable", is_any<Kind::lenient, Kind::loop, Kind::macro, Kind::function>, {}, 0, Dialect::chat},
    {"defined", is_defined<true>},
    {"divisibleby", is_divisible, {"num"}, 1},
    {"eq", compares<'=', '='>, {"other"}, 1},
    {"equalto", compares<'=', '='>, {"other"}, 1},
    {"even", has_parity<0>},
    {"false", is_exactly<false>},
    {"float", is_any<Kind::real>},
    {"ge", compares<'>', '='>, {"other"}, 1},
    {"greaterthan", compares<'>'>, {"other"}, 1},
    {"gt", compares<'>'>, {"other"}, 1},
    {"in", compares<'i', 'n'>, {"seq"}, 1},
    {"integer", is_any<Kind::integer>},
    {"iterable", is_iterable},
    {"le", compares<'<', '='>, {"other"}, 1},
    {"lessthan", compares<'<'>, {"other"}, 1},
    {"lt", compares<'<'>, {"other"}, 1},
    {"mapping", is_any<Kind::map>},
    {"ne", compares<'!', '='>, {"other"}, 1},
    {"none", is_any<Kind::none>},
    {"number", is_any<Kind::boolean, Kind::integer, Kind::real>},
    {"odd", has_parity<1>},
    {"sameas", is_same, {"other"}, 1},
    {"sequence", is_any<Kind::text, Kind::list, Kind::tuple, Kind::range, Kind::map, Kind::lenient>},
    {"string", is_any<Kind::text>},
    {"true", is_exactly<true>},
    {"undefined", is_defined<false>},
    {"==", compares<'=', '='>, {"other"}, 1},
    {"!=", compares<'!', '='>, {"other"}, 1},
    {"<", compares<'<'>, {"other"}, 1},
    {"<=", compares<'<', '='>, {"other"}, 1},
    {">", compares<'>'>, {"other"}, 1},
    {">=", compares<'>', '='>, {"other"}, 1},
};

}  // namespace

std::span<const Builtin> tests() { return kTests; }

}  // namespace assay::jinja
