#include "base/jinja/access.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/jinja/bounds.h"
#include "base/jinja/operators.h"
#include "base/jinja/printing.h"
#include "base/jinja/sandbox.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

using Kind = Object::Kind;

// Where each code point starts, and then where the text ends.
std::vector<size_t> boundaries(std::string_view text) {
  Budget::spend(text.size() * sizeof(size_t) * 2 / kBytesPerStep);  // the offsets are written, and read
  std::vector<size_t> offsets(1);
  for (size_t offset = 0; offset < text.size(); offsets.push_back(offset)) next_code_point(text, offset);
  return offsets;
}

std::string_view character(std::string_view text, const std::vector<size_t>& offsets, size_t index) {
  return text.substr(offsets[index], offsets[index + 1] - offsets[index]);
}

std::optional<size_t> resolve_index(int64_t index, size_t size) {
  const size_t position = static_cast<size_t>(index) + (index < 0 ? size : 0);
  return position < size ? std::optional(position) : std::nullopt;
}

std::optional<Object> loop_member(const Object& loop, std::string_view name) {
  const int64_t position = loop.integer();
  const int64_t length = std::ssize(loop.items());
  if (name == "index") return Object::integer(position + 1);
  if (name == "index0") return Object::integer(position);
  if (name == "revindex") return Object::integer(length - position);
  if (name == "revindex0") return Object::integer(length - position - 1);
  if (name == "first") return Object::boolean(position == 0);
  if (name == "last") return Object::boolean(position + 1 == length);
  if (name == "length") return Object::integer(length);
  if (name == "depth") return Object::integer(1);
  if (name == "depth0") return Object::integer(0);
  if (name == "previtem" && position > 0) return loop.items()[position - 1];
  if (name == "nextitem" && position + 1 < length) return loop.items()[position + 1];
  return std::nullopt;
}

const Pairs* pairs_of(const Object& owner) {
  if (owner.is(Kind::space)) return &owner.attributes();
  return owner.is(Kind::map) ? &owner.pairs() : nullptr;
}

std::optional<int64_t> slice_bound(const Object& bound) {
  if (bound.is(Kind::omitted) || bound.is(Kind::none)) return std::nullopt;
  if (!bound.is_whole()) refuse_kind("slice by", bound, "Convert it with '| int'.");
  return bound.integer();
}

std::vector<size_t> slice_positions(int64_t size, const Object& start, const Object& stop,
                                    const Object& step) {
  const int64_t stride = std::clamp(slice_bound(step).value_or(1), -size - 1, size + 1);
  if (stride == 0) refuse("a slice's step is zero", "Use another step, or leave it out.");
  const int64_t low = stride > 0 ? 0 : -1;
  const int64_t high = low + size;
  const auto resolve = [&](const Object& bound, int64_t open) {
    const auto index = slice_bound(bound);
    return index ? std::clamp(*index < 0 ? *index + size : *index, low, high) : open;
  };
  const int64_t end = resolve(stop, stride > 0 ? high : low);
  std::vector<size_t> positions;
  for (int64_t i = resolve(start, stride > 0 ? low : high); stride > 0 ? i < end : i > end; i += stride) {
    positions.push_back(i);
  }
  return positions;
}

}  // namespace

Object iterate(const Object& object) {
  object.consume();
  if (object.has_items()) return object;
  List items;
  if (object.is(Kind::text)) {
    const auto offsets = boundaries(object.text());
    check_size(offsets.size() * sizeof(Object));
    for (size_t i = 0; i + 1 < offsets.size(); ++i) {
      items.push_back(Object::text(character(object.text(), offsets, i)));
    }
  } else if (object.is(Kind::map)) {
    for (const auto& pair : object.pairs()) items.push_back(pair.first);
  } else if (!object.is(Kind::lenient)) {
    refuse_kind("loop over", object, "Give a list, a map or text.");
  }
  return Object::list(std::move(items));
}

List items_of(const Object& map) {
  List items;
  for (const auto& [key, value] : map.pairs()) items.push_back(Object::sequence(Kind::tuple, {key, value}));
  return items;
}

std::optional<Object> find_member(const Object& owner, const Object& key) {
  owner.require_defined();
  owner.require_plain();
  if (!key.is(Kind::lenient)) key.require_defined();
  if (const Pairs* pairs = pairs_of(owner)) {
    if (const Object* value = find_key(*pairs, key)) return *value;
  } else if (owner.is(Kind::loop) && key.is(Kind::text)) {
    return loop_member(owner, key.text());
  } else if (owner.is_indexed() && key.is_whole()) {
    if (const auto at = resolve_index(key.integer(), owner.items().size())) return owner.items()[*at];
  } else if (owner.is(Kind::text) && key.is_whole()) {
    const auto offsets = boundaries(owner.text());
    if (const auto at = resolve_index(key.integer(), offsets.size() - 1)) {
      return Object::text(character(owner.text(), offsets, *at));
    }
  }
  return std::nullopt;
}

Object missing_member(const Object& owner, const Object& key, std::string path, Dialect dialect) {
  if (dialect == Dialect::chat) {
    if (key.is(Kind::text)) refuse_python_attribute(owner, key.text());  // Jinja2 tries that next
    return Object::undefined({.path = std::move(path), .remedy = "Test it with 'is defined' first."},
                             dialect);
  }
  key.require_defined();
  Missing missing{.path = std::move(path), .name = to_text(key)};
  if (const Pairs* pairs = pairs_of(owner)) {
    for (const auto& pair : *pairs) missing.known.push_back(to_text(pair.first));
  }
  if (key.is_whole() && (owner.is_indexed() || owner.is(Kind::text))) {
    missing.remedy = fmt::format("It is looked up in {} of length {}; indices start at 0.", describe(owner),
                                 owner.is_indexed() ? owner.items().size() : count_code_points(owner.text()));
  } else {
    missing.remedy = fmt::format("It is looked up in {}, which has no {}; test it with 'is defined'.",
                                 describe(owner), key.is(Kind::text) ? excerpt(missing.name) : missing.name);
  }
  return Object::undefined(std::move(missing), dialect);
}

Object slice(const Object& owner, const Object& start, const Object& stop, const Object& step) {
  owner.require_plain();
  if (owner.is(Kind::text)) {
    const auto offsets = boundaries(owner.text());
    std::string text;
    for (const size_t i : slice_positions(std::ssize(offsets) - 1, start, stop, step)) {
      text += character(owner.text(), offsets, i);
    }
    return Object::text(text);
  }
  if (!owner.is_indexed()) refuse_kind("slice", owner, "Give a list or text.");
  List items;
  for (const size_t i : slice_positions(std::ssize(owner.items()), start, stop, step)) {
    items.push_back(owner.items()[i]);
  }
  return Object::sequence(owner.kind(), std::move(items));
}

}  // namespace assay::jinja
