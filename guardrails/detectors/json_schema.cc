#include "guardrails/detectors/json_schema.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "base/json.h"
#include "base/pattern.h"
#include "base/text.h"

namespace assay::guard {
namespace {

constexpr auto kTypes =
    std::to_array<std::string_view>({"null", "boolean", "integer", "number", "string", "array", "object"});
constexpr auto kAnnotations = std::to_array<std::string_view>(
    {"$schema", "$id", "$comment", "$defs", "definitions", "title", "description", "default", "examples",
     "deprecated", "readOnly", "writeOnly", "format"});
// Against a schema that refers to itself without end.
constexpr int kMostDepth = 256;

using Holds = std::function<bool(const Value&)>;

// So that equal values are written alike.
Value in_one_form(const Value& value) {
  if (value.is_number() && std::abs(value.number()) < 0x1p53) return value.number() + 0.0;
  if (value.is_list()) {
    Value::List items = value.list();
    std::ranges::transform(items, items.begin(), in_one_form);
    return items;
  }
  if (!value.is_map()) return value;
  Value::Map members = value.map();
  for (auto& [key, member] : members) member = in_one_form(member);
  std::ranges::sort(members, {}, &Value::Map::value_type::first);
  return members;
}

bool is_of(size_t type, const Value& value) {
  if (kTypes[type] == "integer") return value.is_number() && value.number() == std::floor(value.number());
  return kTypes[type] == "number" ? value.is_number() : static_cast<size_t>(value.kind()) == type;
}

// Unlike in Python, true is not 1.
bool same(const Value& a, const Value& b) { return a.is_boolean() == b.is_boolean() && a == b; }

// What a keyword such as maxLength limits, if the value has it.
std::optional<double> measure_for(std::string_view keyword, const Value& value) {
  if (keyword.ends_with("imum")) return value.is_number() ? std::optional(value.number()) : std::nullopt;
  if (keyword.ends_with("Length") && value.is_text()) return count_code_points(value.text());
  if (keyword.ends_with("Items") && value.is_list()) return value.list().size();
  if (keyword.ends_with("Properties") && value.is_map()) return value.map().size();
  return std::nullopt;
}

Holds limit_of(const Field& keyword) {
  return [name = keyword.key(), limit = keyword.number()](const Value& value) {
    const std::optional<double> measure = measure_for(name, value);
    if (!measure) return true;
    if (*measure == limit) return !name.starts_with("exclusive");
    return (*measure > limit) == (name.starts_with("min") || name == "exclusiveMinimum");
  };
}

// Those that need no other schema; null for the rest.
Holds plain_rule(const Field& keyword) {
  static const Pattern limits("(min|max)(imum|Length|Items|Properties)|exclusiveM(in|ax)imum", {});
  const std::string name = keyword.key();
  if (limits.matches_all_of(name)) return limit_of(keyword);
  if (name == "type") {
    std::vector<size_t> types;
    for (const Field& type : keyword.one_or_many())
      types.push_back(type.value().is_null() ? 0 : type.one_of({kTypes.begin(), kTypes.end()}));
    return [=](const Value& value) {
      return std::ranges::any_of(types, [&](size_t type) { return is_of(type, value); });
    };
  }
  if (name == "enum" || name == "const") {
    Value::List options;
    for (const Field& option : name == "enum" ? keyword.items() : std::vector{keyword})
      options.push_back(option.value());
    return [=](const Value& value) {
      return std::ranges::any_of(options, [&](const Value& one) { return same(one, value); });
    };
  }
  if (name == "required") {
    std::vector<std::string> keys;
    for (const Field& key : keyword.items()) keys.push_back(key.text());
    return [=](const Value& value) {
      return !value.is_map() ||
             std::ranges::all_of(keys, [&](const auto& key) { return value.find(key) != nullptr; });
    };
  }
  if (name == "pattern") {
    return [pattern = Pattern(keyword.text(), keyword.place())](const Value& value) {
      return !value.is_text() || pattern.occurs_in(value.text());
    };
  }
  if (name == "multipleOf") {
    return [step = keyword.number()](const Value& value) {
      return !value.is_number() || std::abs(std::remainder(value.number() / step, 1)) < 1e-9;
    };
  }
  if (name != "uniqueItems") return nullptr;
  return [is_asked = keyword.boolean()](const Value& value) {
    std::set<std::string> seen;
    return !is_asked || !value.is_list() || std::ranges::all_of(value.list(), [&](const Value& item) {
      return seen.insert(to_json(in_one_form(item))).second;
    });
  };
}

class Schema {
 public:
  explicit Schema(const Field& root) : root_(root), top_(compile(root)) {}

  std::string broken_by(const Value& value) const { return top_->broken_by(value, 0); }

 private:
  using Rule = std::function<std::string(const Value&, int depth)>;

  struct Node {
    std::vector<Rule> rules;

    std::string broken_by(const Value& value, int depth) const {
      if (depth > kMostDepth) return "depth";
      for (const Rule& rule : rules) {
        if (std::string broken = rule(value, depth + 1); !broken.empty()) return broken;
      }
      return "";
    }
  };

  const Node* compile(const Field& schema) {
    const auto [known, is_new] = nodes_.try_emplace(&schema.value());
    Node& node = known->second;
    if (!is_new || schema.value().is_boolean()) {
      if (is_new && !schema.boolean())
        node.rules.emplace_back(
            [name = schema.key()](const Value&, int) { return name.empty() ? "false" : name; });
      return &node;
    }
    for (const Field& keyword : schema.members()) {
      if (std::ranges::count(kAnnotations, keyword.key()) == 0)
        node.rules.push_back(rule_of(keyword, schema));
    }
    return &node;
  }

  Rule rule_of(const Field& keyword, const Field& schema) {
    const std::string name = keyword.key();
    if (const Holds holds = plain_rule(keyword))
      return [=](const Value& value, int /*depth*/) { return holds(value) ? "" : name; };
    if (name == "$ref")
      return [node = compile(resolve(keyword))](const Value& value, int depth) {
        return node->broken_by(value, depth);
      };
    if (name == "properties" || name == "additionalProperties") return of_members(keyword, schema);
    if (name == "items") return of_items(compile(keyword));
    if (name == "allOf" || name == "anyOf" || name == "oneOf" || name == "not") return of_several(keyword);
    throw keyword.error("the keyword " + excerpt(name) + " is not supported, and would not be enforced",
                        "Remove it, or check the text with a `command` detector.");
  }

  Field resolve(const Field& reference) const {
    const std::vector<std::string> steps = split(reference.text(), '/');
    if (steps.front() != "#")
      throw reference.error("a reference leads out of the schema", "Write it as #/$defs/NAME.");
    Field target = root_;
    for (const std::string& step : std::span(steps).subspan(1)) target = target.at(step);
    return target;
  }

  Rule of_members(const Field& keyword, const Field& schema) {
    std::map<std::string, const Node*> named;
    const Node* others = keyword.key() == "properties" ? nullptr : compile(keyword);
    if (const auto properties = schema.find("properties")) {
      for (const Field& property : properties->members())
        named[property.key()] = others == nullptr ? compile(property) : nullptr;
    }
    return [=](const Value& value, int depth) {
      std::string broken;
      for (size_t i = 0; value.is_map() && i < value.map().size() && broken.empty(); ++i) {
        const auto own = named.find(value.map()[i].first);
        if (const Node* node = own == named.end() ? others : own->second)
          broken = node->broken_by(value.map()[i].second, depth);
      }
      return broken;
    };
  }

  static Rule of_items(const Node* node) {
    return [=](const Value& value, int depth) {
      std::string broken;
      for (size_t i = 0; value.is_list() && i < value.list().size() && broken.empty(); ++i)
        broken = node->broken_by(value.list()[i], depth);
      return broken;
    };
  }

  Rule of_several(const Field& keyword) {
    std::vector<const Node*> nodes;
    for (const Field& schema : keyword.one_or_many()) nodes.push_back(compile(schema));
    return [nodes, name = keyword.key()](const Value& value, int depth) {
      const auto met = std::ranges::count_if(
          nodes, [&](const Node* node) { return node->broken_by(value, depth).empty(); });
      const bool holds = name == "anyOf" ? met > 0
                                         : met == (name == "allOf"   ? std::ssize(nodes)
                                                   : name == "oneOf" ? 1
                                                                     : 0);
      return holds ? "" : name;
    };
  }

  Field root_;
  std::map<const Value*, Node> nodes_;
  const Node* top_;
};

}  // namespace

SchemaCheck compile_schema(const Field& schema) {
  return [compiled = std::make_shared<const Schema>(schema)](const Value& value) {
    return compiled->broken_by(value);
  };
}

}  // namespace assay::guard
