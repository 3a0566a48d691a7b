#include "base/jinja/builtins.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/jinja/access.h"
#include "base/jinja/bounds.h"
#include "base/jinja/dates.h"
#include "base/jinja/operators.h"
#include "base/jinja/printing.h"
#include "base/jinja/sandbox.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

using Kind = Object::Kind;
using Table = std::span<const Builtin>;

bool belongs(const Builtin& builtin, Dialect dialect) { return builtin.only.value_or(dialect) == dialect; }

const Builtin* find_in(std::initializer_list<Table> tables, std::string_view name, Dialect dialect) {
  for (const Table table : tables) {
    for (const Builtin& builtin : table) {
      if (builtin.name == name && belongs(builtin, dialect)) return &builtin;
    }
  }
  return nullptr;
}

const Builtin& named(std::string_view what, std::string_view name, Dialect dialect,
                     std::initializer_list<Table> tables) {
  if (const Builtin* builtin = find_in(tables, name, dialect)) return *builtin;
  std::vector<std::string> known;
  for (const Table table : tables) {
    for (const Builtin& builtin : table) {
      if (belongs(builtin, dialect) && std::count(known.begin(), known.end(), builtin.name) == 0)
        known.emplace_back(builtin.name);
    }
  }
  refuse(fmt::format("the {} {} is not supported", what, excerpt(name)), suggest(name, known));
}

[[noreturn]] void refuse_arguments(const Builtin& builtin, std::string_view problem) {
  std::vector<std::string> names;
  for (const std::string_view parameter : builtin.parameters) {
    if (!parameter.empty()) names.emplace_back(parameter);
  }
  refuse(fmt::format("'{}' {}", builtin.name, problem),
         fmt::format("Call it as {}({}).", builtin.name, join(names, ", ")));
}

void bind_arguments(const Builtin& builtin, Call& call) {
  const auto position = [&](std::string_view name) -> size_t {
    return std::find(builtin.parameters.begin(), builtin.parameters.end(), name) - builtin.parameters.begin();
  };
  const size_t count = position("");
  const size_t positional = call.arguments.size();
  if (positional > count) refuse_arguments(builtin, "is given too many arguments");
  call.arguments.resize(count);
  for (const auto& [name, value] : call.keywords) {
    const size_t index = position(name.text());
    if (index >= count) refuse_arguments(builtin, "has no argument " + excerpt(name.text()));
    if (index < positional) refuse_arguments(builtin, fmt::format("is given '{}' twice", name.text()));
    call.arguments[index] = value;
  }
  call.keywords.clear();
  for (size_t i = positional; i < builtin.required; ++i) {
    if (call.arguments[i].is(Kind::omitted)) {
      refuse_arguments(builtin, fmt::format("needs the argument '{}'", builtin.parameters[i]));
    }
  }
}

// Python's Markup has its own version of each method, which may escape the arguments or mark the result.
void refuse_lost_markup(const Call& call, const Object& result) {
  if (result.is_markup() || !(result.is(Kind::text) || result.has_items())) return;
  call.subject.require_plain();
  for (const Object& argument : call.arguments) argument.require_plain();
}

Object range(const Call& call) {
  const int64_t step = call.integer_or(2, 1);
  if (step == 0) refuse("the step of 'range' is zero", "Use another step, or leave it out.");
  const bool has_start = !call.arguments[1].is(Kind::omitted);
  const int64_t stop = call.integer(has_start ? 1 : 0);
  List items;
  for (int64_t i = has_start ? call.integer(0) : 0; step > 0 ? i < stop : i > stop;) {
    items.push_back(Object::integer(i));
    check_size(items.size() * sizeof(Object));
    if (call.dialect == Dialect::chat && std::ssize(items) > kLongestChatRange) {
      refuse(fmt::format("a range is longer than {}", with_commas(kLongestChatRange)), "Shorten it.");
    }
    if (__builtin_add_overflow(i, step, &i)) break;
  }
  return Object::sequence(Kind::range, std::move(items));
}

Object dict(const Call& call) {
  if (call.arguments.size() > 1) {
    refuse(fmt::format("'{}' is given too many arguments", call.name), "Write them as name=value.");
  }
  Pairs pairs;
  if (!call.arguments.empty() && call.arguments[0].is(Kind::map)) {
    pairs = call.arguments[0].pairs();
  } else if (!call.arguments.empty()) {
    call.arguments[0].require_defined();
    const Object entries = iterate(call.arguments[0]);
    for (const Object& entry : entries.items()) {
      const Object pair = iterate(entry);
      if (pair.items().size() != 2) refuse_kind("take a key and a value from", entry, "Give pairs.");
      set_key(pairs, pair.items()[0], pair.items()[1]);
    }
  }
  for (const auto& [name, value] : call.keywords) set_key(pairs, name, value);
  return Object::map(std::move(pairs));
}

Object raise_exception(const Call& call) {
  refuse("the template raised an error: " + to_text(call.arguments[0]), "Give it input that it accepts.");
}

Object reject_chat(const Call& call) {
  refuse("the chat template raised an error: " + excerpt(to_text(call.arguments[0])),
         "Give it messages that it accepts: many take no system message, or need turns that alternate.");
}

Object date(const Call& call) { return Object::text(strftime_now(call.text(0))); }

constexpr Builtin kFunctions[] = {
    {"dict", dict, {Builtin::kAnything}},
    {"namespace", dict, {Builtin::kAnything}},  // the evaluator, which owns namespaces, makes one of the map
    {"raise_exception", raise_exception, {"message"}, 1, Dialect::prompt},
    {"raise_exception", reject_chat, {"message"}, 1, Dialect::chat},
    {"range", range, {"start", "stop", "step"}, 1},
    {"strftime_now", date, {"format"}, 1, Dialect::chat},
};

}  // namespace

bool Call::given(size_t index) const {
  return !arguments[index].is(Kind::omitted) && !arguments[index].is(Kind::none);
}

bool Call::flag(size_t index) const { return is_true(arguments[index]); }

const std::string& Call::text(size_t index) const {
  const Object& argument = arguments[index];
  if (!argument.is(Kind::text)) refuse_kind(fmt::format("call '{}' with", name), argument, "Give it text.");
  return argument.text();
}

int64_t Call::integer(size_t index) const {
  const Object& argument = arguments[index];
  if (!argument.is_whole())
    refuse_kind(fmt::format("call '{}' with", name), argument, "Give it a whole number.");
  return argument.integer();
}

int64_t Call::integer_or(size_t index, int64_t fallback) const {
  return given(index) ? integer(index) : fallback;
}

Object invoke(const Builtin& builtin, Call call) {
  call.name = builtin.name;
  if (builtin.parameters[0] != Builtin::kAnything) bind_arguments(builtin, call);
  Budget::spend(1 + call.subject.steps() + call.arguments.size());
  for (const Object& argument : call.arguments) Budget::spend(argument.steps());
  Object result = builtin.function(call);
  refuse_lost_markup(call, result);
  return result;
}

const Builtin& filter_named(std::string_view name, Dialect dialect) {
  return named("filter", name, dialect, {scalar_filters(), list_filters()});
}

const Builtin& test_named(std::string_view name, Dialect dialect) {
  return named("test", name, dialect, {tests()});
}

void check_method_name(std::string_view name, Dialect dialect) {
  named("method", name, dialect,
        {methods(Kind::text), methods(Kind::list), methods(Kind::map), methods(Kind::loop)});
}

const Builtin* find_filter(std::string_view name, Dialect dialect) {
  return find_in({scalar_filters(), list_filters()}, name, dialect);
}

const Builtin* find_test(std::string_view name, Dialect dialect) { return find_in({tests()}, name, dialect); }

const Builtin* find_method(const Object& owner, std::string_view name, Dialect dialect) {
  return find_in({methods(owner.kind())}, name, dialect);
}

const Builtin* find_function(std::string_view name, Dialect dialect) {
  return find_in({kFunctions}, name, dialect);
}

}  // namespace assay::jinja
