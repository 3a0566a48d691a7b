#pragma once

#include <vector>

#include "base/jinja/object.h"

// Python's truth, comparison and arithmetic.
namespace assay::jinja {

bool is_true(const Object& object);
bool equal(const Object& a, const Object& b);
bool less(const Object& a, const Object& b);
bool contains(const Object& container, const Object& item);

// The positions of `keys` in sorted order. Equal keys keep their order, even when descending.
std::vector<size_t> sorted_order(const List& keys, bool descending);

// `symbol` is one of == != < <= > >= in, or "not in".
bool compare(std::string_view symbol, const Object& a, const Object& b);

// `symbol` is one of + - * / // % ** ~.
Object calculate(std::string_view symbol, const Object& a, const Object& b);

// Null if the key is absent.
const Object* find_key(const Pairs& pairs, const Object& key);
// Replaces the key's value, or appends the pair.
void set_key(Pairs& pairs, const Object& key, const Object& value);

}  // namespace assay::jinja
