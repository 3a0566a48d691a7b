#pragma once

#include <array>
#include <optional>
#include <span>

#include "base/jinja/object.h"

// Filters, tests, methods and global functions: how they are declared, found and called.
namespace assay::jinja {

struct Call {
  std::string_view name;
  Object subject;  // what is filtered or tested, or whose method this is
  List arguments;  // one for each parameter, omitted if it was not given
  Pairs keywords;  // stays filled only for a builtin that takes anything
  Dialect dialect = Dialect::prompt;

  bool given(size_t index) const;  // None counts as not given
  bool flag(size_t index) const;
  const std::string& text(size_t index) const;
  int64_t integer(size_t index) const;
  int64_t integer_or(size_t index, int64_t fallback) const;
};

struct Builtin {
  static constexpr std::string_view kAnything = "*";  // as the only parameter

  std::string_view name;
  Object (*function)(const Call& call);
  std::array<std::string_view, 4> parameters = {};
  size_t required = 0;
  std::optional<Dialect> only;  // if one dialect alone has it
};

// Matches the arguments to the parameters, and calls it.
Object invoke(const Builtin& builtin, Call call);

// These refuse an unknown name.
const Builtin& filter_named(std::string_view name, Dialect dialect);
const Builtin& test_named(std::string_view name, Dialect dialect);
void check_method_name(std::string_view name, Dialect dialect);

// Null if there is none.
const Builtin* find_filter(std::string_view name, Dialect dialect);
const Builtin* find_test(std::string_view name, Dialect dialect);
const Builtin* find_method(const Object& owner, std::string_view name, Dialect dialect);
const Builtin* find_function(std::string_view name, Dialect dialect);

std::span<const Builtin> scalar_filters();
std::span<const Builtin> list_filters();
std::span<const Builtin> tests();
std::span<const Builtin> methods(Object::Kind owner);

}  // namespace assay::jinja
