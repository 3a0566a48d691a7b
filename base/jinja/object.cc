#include "base/jinja/object.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <utility>

#include "base/error.h"
#include "base/jinja/bounds.h"
#include "base/text.h"
#include "base/value.h"

namespace assay::jinja {

using Kind = Object::Kind;

namespace {

struct Container {
  List items;
  Pairs pairs;
  size_t weight = 0;
  size_t depth = 0;
  mutable bool consumed = false;

  // Bounding values as they are built bounds everything that later walks them.
  void account(size_t member_weight, size_t member_depth) {
    check_size(weight += member_weight);
    depth = std::max(depth, member_depth + 1);
    if (depth > kMostNesting) {
      refuse(fmt::format("lists and maps are nested more than {} deep", kMostNesting), "Flatten the value.");
    }
  }
};

const Container& container(const std::shared_ptr<const void>& data) {
  return *static_cast<const Container*>(data.get());
}

std::shared_ptr<const void> unowned(const void* address) { return {std::shared_ptr<const void>(), address}; }

}  // namespace

// Out of line, since inlining these at every use makes the code large and slow to compile.
Object::Object() = default;
Object::Object(const Object& other) = default;
Object::Object(Object&& other) noexcept = default;
Object::~Object() = default;

Object& Object::operator=(Object other) noexcept {
  kind_ = other.kind_;
  integer_ = other.integer_;
  data_.swap(other.data_);
  return *this;
}

Object::Object(Kind kind, int64_t integer, std::shared_ptr<const void> data)
    : kind_(kind), integer_(integer), data_(std::move(data)) {}

Object Object::undefined(Missing missing, Dialect dialect) {
  Budget::spend(missing.known.size());
  Budget::spend_bytes(sizeof(Missing) + missing.path.size() + missing.name.size());
  return {dialect == Dialect::chat ? Kind::lenient : Kind::undefined, 0,
          std::make_shared<Missing>(std::move(missing))};
}

Object Object::no_else() { return {Kind::lenient, 0, nullptr}; }
Object Object::function() { return {Kind::function, 0, nullptr}; }
Object Object::none() { return {Kind::none, 0, nullptr}; }
Object Object::boolean(bool value) { return {Kind::boolean, value ? 1 : 0, nullptr}; }
Object Object::integer(int64_t value) { return {Kind::integer, value, nullptr}; }
Object Object::real(double value) { return {Kind::real, std::bit_cast<int64_t>(value), nullptr}; }
Object Object::list(List items) { return sequence(Kind::list, std::move(items)); }
Object Object::space(Pairs& attributes) { return {Kind::space, 0, unowned(&attributes)}; }
Object Object::macro(const Statement& definition) { return {Kind::macro, 0, unowned(&definition)}; }

Object Object::text(std::string_view value) {
  check_size(value.size());
  Budget::spend_bytes(sizeof(std::string) + value.size());
  return {Kind::text, 0, std::make_shared<std::string>(value)};
}

Object Object::markup(std::string_view value) { return {Kind::text, 1, text(value).data_}; }

Object Object::sequence(Kind kind, List items) {
  auto data = std::make_shared<Container>();
  for (const Object& item : items) data->account(item.weight(), item.depth());
  Budget::spend_bytes(sizeof(Container) + items.size() * sizeof(Object));
  data->items = std::move(items);
  return {kind, 0, std::move(data)};
}

Object Object::map(Pairs pairs) {
  auto data = std::make_shared<Container>();
  for (const auto& [key, value] : pairs) {
    data->account(key.weight() + value.weight(), std::max(key.depth(), value.depth()));
  }
  Budget::spend_bytes(sizeof(Container) + pairs.size() * sizeof(Pairs::value_type));
  data->pairs = std::move(pairs);
  return {Kind::map, 0, std::move(data)};
}

Object Object::loop(Object items, size_t position) {
  return {Kind::loop, static_cast<int64_t>(position), std::move(items.data_)};
}

Object Object::borrow(const Value& value) {
  if (value.is_text()) return {Kind::text, 0, unowned(&value.text())};
  if (value.is_boolean()) return boolean(value.boolean());
  if (value.is_integer()) return integer(value.integer());
  if (value.is_number()) return real(value.number());
  if (value.is_null()) return none();
  if (value.is_list()) {
    List items;
    items.reserve(value.list().size());
    for (const Value& item : value.list()) items.push_back(borrow(item));
    return list(std::move(items));
  }
  Pairs pairs;
  pairs.reserve(value.map().size());
  for (const auto& [key, member] : value.map()) {
    pairs.emplace_back(Object(Kind::text, 0, unowned(&key)), borrow(member));
  }
  return map(std::move(pairs));
}

double Object::number() const {
  return is(Kind::real) ? std::bit_cast<double>(integer_) : static_cast<double>(integer_);
}

const List& Object::items() const { return container(data_).items; }
const Pairs& Object::pairs() const { return container(data_).pairs; }
Pairs& Object::attributes() const { return *static_cast<Pairs*>(const_cast<void*>(data_.get())); }

size_t Object::weight() const {
  if (is(Kind::text)) return sizeof(Object) + text().size();
  return sizeof(Object) + (depth() > 0 ? container(data_).weight : 0);
}

size_t Object::depth() const {
  return has_items() || is(Kind::loop) || is(Kind::map) ? container(data_).depth : 0;
}

size_t Object::steps() const {
  if (is(Kind::text)) return text().size() / kBytesPerStep;
  return has_items() ? items().size() * sizeof(Object) / kBytesPerStep : 0;
}

void Object::require_defined() const {
  if (is_defined()) return;
  if (data_ == nullptr) refuse("an 'if' with no 'else' gave no value", "Add an 'else' to the expression.");
  const auto& missing = *static_cast<const Missing*>(data_.get());
  if (is(Kind::lenient)) refuse(excerpt(missing.path) + " is undefined", missing.remedy);
  refuse(fmt::format("'{}' is undefined", missing.path),
         missing.known.empty() ? missing.remedy : suggest(missing.name, missing.known));
}

void Object::require_plain() const {
  if (is_markup()) refuse("this use of text that is marked 'safe' is not supported", "Apply 'safe' last.");
}

void Object::require_hashable() const {
  if (is(Kind::list) || is(Kind::view) || is(Kind::map))
    refuse(fmt::format("cannot make a key of {}", describe(*this)), "Give text or a number.");
  if (!is(Kind::tuple)) return;
  Budget::spend(items().size());
  for (const Object& item : items()) item.require_hashable();
}

void Object::consume() const {
  if (is(Kind::iterator) && std::exchange(container(data_).consumed, true)) {
    refuse("an iterator is read a second time", "Add '| list' where it is made.");
  }
}

void refuse(std::string_view problem, std::string_view remedy) {
  throw bad_input({}, std::string(problem), std::string(remedy));
}

void refuse_kind(std::string_view purpose, const Object& object, std::string_view remedy) {
  object.require_defined();
  const bool wants_list = object.has_items() && !object.is(Kind::list) && !object.is(Kind::tuple);
  refuse(fmt::format("cannot {} {}", purpose, describe(object)), wants_list ? "Add '| list' first." : remedy);
}

void check_size(size_t bytes) {
  if (bytes <= kMostBytes) return;
  refuse(fmt::format("the template makes more than {} MiB", kMostBytes >> 20),
         "Look for a loop or a repetition that runs away.");
}

std::string_view describe(const Object& object) {
  static constexpr std::array kNames = {"nothing",
                                        "an undefined value",
                                        "an undefined value",
                                        "None",
                                        "true or false",
                                        "a whole number",
                                        "a number",
                                        "text",
                                        "a list",
                                        "a tuple",
                                        "a range",
                                        "a view of a map",
                                        "an iterator",
                                        "the loop variable",
                                        "a map",
                                        "a namespace",
                                        "a macro",
                                        "a function"};
  return kNames.at(static_cast<size_t>(object.kind()));
}

Value to_value(const Object& object) {
  switch (object.kind()) {
    case Kind::lenient: return "";
    case Kind::none: return {};
    case Kind::boolean: return object.integer() != 0;
    case Kind::integer: return object.integer();
    case Kind::real: return object.number();
    case Kind::text: return object.text();
    default: break;
  }
  if (object.has_items()) {
    Value::List list;
    for (const Object& item : object.items()) list.push_back(to_value(item));
    return list;
  }
  if (!object.is(Kind::map)) refuse_kind("give as a result", object, "Give text, a number, a list or a map.");
  Value::Map map;
  for (const auto& [key, value] : object.pairs()) {
    if (!key.is(Kind::text)) refuse_kind("give a map whose key is", key, "Put the key in quotes.");
    map.emplace_back(key.text(), to_value(value));
  }
  return map;
}

}  // namespace assay::jinja
