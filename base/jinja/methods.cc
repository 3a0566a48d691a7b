// The methods of text, lists, maps and the loop variable.
#include "base/jinja/access.h"
#include "base/jinja/bounds.h"
#include "base/jinja/builtins.h"
#include "base/jinja/formatting.h"
#include "base/jinja/operators.h"
#include "base/jinja/printing.h"
#include "base/jinja/strings.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

using Kind = Object::Kind;

Object texts(Kind kind, const std::vector<std::string_view>& parts) {
  check_size(parts.size() * sizeof(Object));
  List items;
  for (const std::string_view part : parts) items.push_back(Object::text(part));
  return Object::sequence(kind, std::move(items));
}

std::string_view separator(const Call& call) {
  if (call.text(0).empty()) refuse("the separator is empty", "To take text apart, use '| list'.");
  return call.text(0);
}

template <std::string (*kMap)(std::string_view)>
Object mapped(const Call& call) {
  return Object::text(kMap(call.subject.text()));
}

template <Side kSide, std::string_view (*kStripSpaces)(std::string_view)>
Object stripped(const Call& call) {
  const std::string& text = call.subject.text();
  return Object::text(call.given(0) ? strip_characters(text, call.text(0), kSide) : kStripSpaces(text));
}

template <Side kSide>
Object split_text(const Call& call) {
  const std::string& text = call.subject.text();
  const int64_t most = call.integer_or(1, -1);
  return texts(Kind::list, call.given(0) ? split_at(text, separator(call), most, kSide)
                                         : split_at_spaces(text, most, kSide));
}

template <Side kSide>
Object partition(const Call& call) {
  const auto parts = split_at(call.subject.text(), separator(call), 1, kSide);
  if (parts.size() == 2) return texts(Kind::tuple, {parts[0], call.text(0), parts[1]});
  return kSide == Side::left ? texts(Kind::tuple, {parts[0], "", ""})
                             : texts(Kind::tuple, {"", "", parts[0]});
}

template <Side kSide>
Object has_affix(const Call& call) {
  const std::string& text = call.subject.text();
  Call options{.name = call.name};
  options.arguments = call.arguments[0].is(Kind::tuple) ? call.arguments[0].items() : call.arguments;
  for (size_t i = 0; i < options.arguments.size(); ++i) {
    const std::string& affix = options.text(i);
    Budget::spend(options.arguments[i].steps());
    if (kSide == Side::left ? text.starts_with(affix) : text.ends_with(affix)) return Object::boolean(true);
  }
  return Object::boolean(false);
}

template <Side kSide>
Object without_affix(const Call& call) {
  const std::string_view text = call.subject.text();
  const std::string& affix = call.text(0);
  if (!is_true(has_affix<kSide>(call))) return call.subject;
  return Object::text(text.substr(kSide == Side::left ? affix.size() : 0, text.size() - affix.size()));
}

Object format(const Call& call) { return format_braces(call.subject.text(), call.arguments, call.keywords); }

Object lines(const Call& call) { return texts(Kind::list, split_lines(call.subject.text())); }

Object replace_text(const Call& call) {
  return Object::text(replace(call.subject.text(), call.text(0), call.text(1), call.integer_or(2, -1)));
}

Object join_texts(const Call& call) {
  const Call parts{.name = call.name, .arguments = iterate(call.arguments[0]).items()};
  std::string joined;
  for (size_t i = 0; i < parts.arguments.size(); ++i) {
    if (i > 0) print(joined, call.subject);
    joined += parts.text(i);
  }
  return Object::text(joined);
}

template <Side kSide>
Object find_text(const Call& call) {
  const std::string_view text = call.subject.text();
  Budget::spend_on_search(text.size(), call.text(0).size());
  const size_t at = kSide == Side::left ? text.find(call.text(0)) : text.rfind(call.text(0));
  if (at == std::string_view::npos) return Object::integer(-1);
  return Object::integer(static_cast<int64_t>(count_code_points(text.substr(0, at))));
}

[[noreturn]] void refuse_absent(const Call& call) {
  refuse("'index' does not find " + excerpt(to_text(call.arguments[0])) + " in " +
             excerpt(to_text(call.subject)),
         "Check the value and its type, or test it with 'in' first.");
}

Object index_in_text(const Call& call) {
  Object position = find_text<Side::left>(call);
  if (position.integer() < 0) refuse_absent(call);
  return position;
}

Object count_in_text(const Call& call) {
  const std::string& text = call.subject.text();
  if (call.text(0).empty()) return Object::integer(static_cast<int64_t>(count_code_points(text)) + 1);
  return Object::integer(std::ssize(split_at(text, call.text(0), -1, Side::left)) - 1);
}

Object index_in_list(const Call& call) {
  const List& items = call.subject.items();
  for (int64_t i = 0; i < std::ssize(items); ++i) {
    if (equal(items[i], call.arguments[0])) return Object::integer(i);
  }
  refuse_absent(call);
}

Object count_in_list(const Call& call) {
  int64_t count = 0;
  for (const Object& item : call.subject.items()) count += equal(item, call.arguments[0]) ? 1 : 0;
  return Object::integer(count);
}

Object items(const Call& call) { return Object::sequence(Kind::view, items_of(call.subject)); }
Object keys(const Call& call) { return Object::sequence(Kind::view, iterate(call.subject).items()); }

Object values(const Call& call) {
  List list;
  for (const auto& pair : call.subject.pairs()) list.push_back(pair.second);
  return Object::sequence(Kind::view, std::move(list));
}

Object get(const Call& call) {
  call.arguments[0].require_hashable();
  if (const Object* value = find_key(call.subject.pairs(), call.arguments[0])) return *value;
  return call.given(1) ? call.arguments[1] : Object::none();
}

Object cycle(const Call& call) {
  if (call.arguments.empty()) refuse("'cycle' has nothing to cycle through", "Give it one value or more.");
  return call.arguments[call.subject.integer() % std::ssize(call.arguments)];
}

constexpr Builtin kTextMethods[] = {
    {"capitalize", mapped<capitalize>},
    {"count", count_in_text, {"sub"}, 1},
    {"endswith", has_affix<Side::right>, {"suffix"}, 1},
    {"find", find_text<Side::left>, {"sub"}, 1},
    {"format", format, {Builtin::kAnything}, 0},
    {"index", index_in_text, {"sub"}, 1},
    {"join", join_texts, {"iterable"}, 1},
    {"lower", mapped<to_lower>},
    {"lstrip", stripped<Side::left, strip_left>, {"chars"}},
    {"partition", partition<Side::left>, {"sep"}, 1},
    {"removeprefix", without_affix<Side::left>, {"prefix"}, 1},
    {"removesuffix", without_affix<Side::right>, {"suffix"}, 1},
    {"replace", replace_text, {"old", "new", "count"}, 2},
    {"rfind", find_text<Side::right>, {"sub"}, 1},
    {"rpartition", partition<Side::right>, {"sep"}, 1},
    {"rsplit", split_text<Side::right>, {"sep", "maxsplit"}},
    {"rstrip", stripped<Side::right, strip_right>, {"chars"}},
    {"split", split_text<Side::left>, {"sep", "maxsplit"}},
    {"splitlines", lines},
    {"startswith", has_affix<Side::left>, {"prefix"}, 1},
    {"strip", stripped<Side::both, strip>, {"chars"}},
    {"title", mapped<title_as_method>},
    {"upper", mapped<to_upper>},
};

constexpr Builtin kListMethods[] = {
    {"count", count_in_list, {"value"}, 1},
    {"index", index_in_list, {"value"}, 1},
};

constexpr Builtin kMapMethods[] = {
    {"get", get, {"key", "default"}, 1},
    {"items", items},
    {"keys", keys},
    {"values", values},
};

constexpr Builtin kLoopMethods[] = {{"cycle", cycle, {Builtin::kAnything}}};

}  // namespace

std::span<const Builtin> methods(Kind owner) {
  switch (owner) {
    case Kind::text: return kTextMethods;
    case Kind::list:
    case Kind::tuple:
    case Kind::range: return kListMethods;
    case Kind::map: return kMapMethods;
    case Kind::loop: return kLoopMethods;
    default: return {};
  }
}

}  // namespace assay::jinja
