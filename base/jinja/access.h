#pragma once

#include <optional>

#include "base/jinja/object.h"

// Looking inside objects: their items, members and slices.
namespace assay::jinja {

// Something whose `items()` are what a loop over the object would meet.
Object iterate(const Object& object);

// A map's pairs, as tuples.
List items_of(const Object& map);

// `owner[key]`, which is also `owner.key`. Nothing if it is absent.
std::optional<Object> find_member(const Object& owner, const Object& key);

// The undefined value that stands for an absent member.
Object missing_member(const Object& owner, const Object& key, std::string path, Dialect dialect);

// A bound that is None or omitted is open.
Object slice(const Object& owner, const Object& start, const Object& stop, const Object& step);

}  // namespace assay::jinja
