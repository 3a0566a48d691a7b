// The filters that look at their subject's items.
#include <set>

#include "base/jinja/access.h"
#include "base/jinja/bounds.h"
#include "base/jinja/builtins.h"
#include "base/jinja/operators.h"
#include "base/jinja/printing.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

using Kind = Object::Kind;

List items_in(const Call& call) { return iterate(call.subject).items(); }

// `map` and `select` take anything false, such as None, for empty.
List items_if_any(const Call& call) { return is_true(call.subject) ? items_in(call) : List(); }

Object iterator(List items) { return Object::sequence(Kind::iterator, std::move(items)); }

// Follows a path such as "function.name" or "choices.0". With no path, it is the item itself.
Object follow(const Call& call, Object item, const Object& path) {
  if (path.is(Kind::omitted) || path.is(Kind::none)) return item;
  const std::string steps = to_text(path);
  for (const std::string& step : split(steps, '.')) {
    Budget::spend(1 + path.steps());
    const bool is_name = call.dialect == Dialect::chat && path.is(Kind::text) && step.starts_with('-');
    const auto index = is_name ? std::nullopt : parse_integer(step);
    const Object key = index ? Object::integer(*index) : Object::text(step);
    const auto member = find_member(item, key);
    item = member ? *member : missing_member(item, key, steps, call.dialect);
  }
  return item;
}

Object sort_key(const Call& call, const Object& item, const Object& path, bool case_sensitive) {
  const Object key = follow(call, item, path);
  return key.is(Kind::text) && !case_sensitive ? Object::text(to_lower(key.text())) : key;
}

Object no_item(const Call& call) {
  return Object::undefined({.path = std::string(call.name) + " of an empty sequence",
                            .remedy = "Test the sequence with 'if', or add '| default(...)'."},
                           call.dialect);
}

// Applies the filter or test that the argument at `index` names, passing on the arguments after it.
Object delegate(const Call& call, size_t index, const Builtin& (*named)(std::string_view, Dialect),
                const Object& item) {
  const List rest(call.arguments.begin() + static_cast<ptrdiff_t>(index) + 1, call.arguments.end());
  return invoke(named(call.text(index), call.dialect),
                {.subject = item, .arguments = rest, .keywords = call.keywords, .dialect = call.dialect});
}

Object length(const Call& call) {
  const Object& subject = call.subject;
  if (subject.is(Kind::text)) return Object::integer(static_cast<int64_t>(count_code_points(subject.text())));
  if (!subject.is_indexed() && !subject.is(Kind::view) && !subject.is(Kind::map) &&
      !subject.is(Kind::lenient)) {
    refuse_kind("take the length of", subject, "Give a list, a map or text.");
  }
  return Object::integer(std::ssize(iterate(subject).items()));
}

Object list(const Call& call) { return Object::list(items_in(call)); }

template <bool kFirst>
Object at_end(const Call& call) {
  if (!kFirst && call.dialect == Dialect::chat && call.subject.is(Kind::iterator)) {
    refuse_kind("take the last of", call.subject, "Give a list.");
  }
  const Object sequence = iterate(call.subject);
  if (sequence.items().empty()) return no_item(call);
  return kFirst ? sequence.items().front() : sequence.items().back();
}

Object join_items(const Call& call) {
  const List items = items_in(call);
  std::string joined;
  for (const Object& item : items) {
    if (&item != items.data()) print(joined, call.arguments[0]);
    print(joined, follow(call, item, call.arguments[1]));
  }
  return Object::text(joined);
}

Object map_attribute(const Call& call) {
  List items = items_if_any(call);
  for (Object& item : items) {
    item = follow(call, item, call.arguments[0]);
    if (!item.is_defined() && call.given(1)) item = call.arguments[1];
  }
  return iterator(std::move(items));
}

Object map(const Call& call) {
  if (call.arguments.empty()) return invoke({"map", map_attribute, {"attribute", "default"}, 1}, call);
  List items = items_if_any(call);
  size_t weight = 0;
  for (Object& item : items) {
    item = delegate(call, 0, filter_named, item);
    check_size(weight += item.weight());
  }
  return iterator(std::move(items));
}

template <bool kKeep, bool kByAttribute>
Object choose(const Call& call) {
  constexpr size_t kTest = kByAttribute ? 1 : 0;
  if (kByAttribute && call.arguments.empty()) {
    refuse("'" + std::string(call.name) + "' needs an attribute", "Give its name as the first argument.");
  }
  List chosen;
  for (const Object& item : items_if_any(call)) {
    Object verdict = kByAttribute ? follow(call, item, call.arguments[0]) : item;
    if (call.arguments.size() > kTest) verdict = delegate(call, kTest, test_named, verdict);
    if (is_true(verdict) == kKeep) chosen.push_back(item);
  }
  return iterator(std::move(chosen));
}

Object items(const Call& call) {
  if (!call.subject.is_defined()) return iterator({});  // as in Jinja2, even when it is strict
  if (!call.subject.is(Kind::map)) refuse_kind("take the items of", call.subject, "Give a map.");
  return iterator(items_of(call.subject));
}

Object reverse(const Call& call) {
  if (call.subject.is(Kind::text)) return slice(call.subject, {}, {}, Object::integer(-1));
  const List forward = items_in(call);
  // Python cannot walk an iterator backwards, so Jinja2 makes a list of it.
  return Object::sequence(call.subject.is(Kind::iterator) ? Kind::list : Kind::iterator,
                          List(forward.rbegin(), forward.rend()));
}

Object sort(const Call& call) {
  List paths(1);
  if (call.given(2)) {
    paths.clear();
    for (const std::string& path : split(to_text(call.arguments[2]), ','))
      paths.push_back(Object::text(path));
  }
  const List unsorted = items_in(call);
  List keys;
  for (const Object& item : unsorted) {
    List key;
    for (const Object& path : paths) key.push_back(sort_key(call, item, path, call.flag(1)));
    keys.push_back(Object::list(std::move(key)));
  }
  const bool checks_reverse = call.dialect == Dialect::chat && !call.arguments[0].is(Kind::omitted);
  const bool descending = checks_reverse ? call.integer(0) != 0 : call.flag(0);
  List sorted;
  for (const size_t i : sorted_order(keys, descending)) sorted.push_back(unsorted[i]);
  return Object::list(std::move(sorted));
}

Object dictsort(const Call& call) {
  if (!call.subject.is(Kind::map)) refuse_kind("apply 'dictsort' to", call.subject, "Give a map.");
  const std::string by = call.arguments[1].is(Kind::omitted) ? "key" : call.text(1);
  if (by != "key" && by != "value") refuse("cannot sort by " + excerpt(by), "Sort by 'key' or 'value'.");
  return sort({.subject = Object::list(items_of(call.subject)),
               .arguments = {call.arguments[2], call.arguments[0], Object::integer(by == "key" ? 0 : 1)},
               .dialect = call.dialect});
}

Object unique(const Call& call) {
  std::set<Object, decltype(&less)> numbers(less);  // since 1, 1.0 and True are equal, yet print apart
  std::set<std::string> others;
  List kept;
  for (const Object& item : items_in(call)) {
    const Object key = sort_key(call, item, call.arguments[1], call.flag(0));
    if (call.dialect == Dialect::chat) key.require_hashable();
    Budget::spend_bytes(key.weight());
    if (key.is_number() ? numbers.insert(key).second : others.insert(repr(key)).second) kept.push_back(item);
  }
  return iterator(std::move(kept));
}

Object sum(const Call& call) {
  Object total = call.given(1) ? call.arguments[1] : Object::integer(0);
  if (!total.is_number()) refuse_kind("start a sum from", total, "Start from a number.");
  for (const Object& item : items_in(call))
    total = calculate("+", total, follow(call, item, call.arguments[0]));
  return total;
}

template <bool kLeast>
Object extreme(const Call& call) {
  const List candidates = items_in(call);
  if (candidates.empty()) return no_item(call);
  const auto key = [&](size_t i) { return sort_key(call, candidates[i], call.arguments[1], call.flag(0)); };
  size_t best = 0;
  for (size_t i = 1; i < candidates.size(); ++i) {
    if (compare(kLeast ? "<" : ">", key(i), key(best))) best = i;
  }
  return candidates[best];
}

constexpr Builtin kFilters[] = {
    {"count", length},
    {"dictsort", dictsort, {"case_sensitive", "by", "reverse"}},
    {"first", at_end<true>},
    {"items", items},
    {"join", join_items, {"d", "attribute"}},
    {"last", at_end<false>},
    {"length", length},
    {"list", list},
    {"map", map, {Builtin::kAnything}},
    {"max", extreme<false>, {"case_sensitive", "attribute"}},
    {"min", extreme<true>, {"case_sensitive", "attribute"}},
    {"reject", choose<false, false>, {Builtin::kAnything}},
    {"rejectattr", choose<false, true>, {Builtin::kAnything}},
    {"reverse", reverse},
    {"select", choose<true, false>, {Builtin::kAnything}},
    {"selectattr", choose<true, true>, {Builtin::kAnything}},
    {"sort", sort, {"reverse", "case_sensitive", "attribute"}},
    {"sum", sum, {"attribute", "start"}},
    {"unique", unique, {"case_sensitive", "attribute"}},
};

}  // namespace

std::span<const Builtin> list_filters() { return kFilters; }

}  // namespace assay::jinja
