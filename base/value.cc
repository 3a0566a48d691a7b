#include "base/value.h"

#include <algorithm>
#include <array>

namespace assay {

Value::Value(List list) : data_(std::make_shared<const List>(std::move(list))) {}

Value::Value(Map map) : data_(std::make_shared<const Map>(std::move(map))) {}

const Value* Value::find(std::string_view key) const {
  if (!is_map()) return nullptr;
  for (const auto& [name, value] : map()) {
    if (name == key) return &value;
  }
  return nullptr;
}

bool Value::operator==(const Value& other) const {
  if (kind() != other.kind()) return is_number() && other.is_number() && number() == other.number();
  if (is_list()) return list() == other.list();
  if (!is_map()) return data_ == other.data_;
  return map().size() == other.map().size() &&
         std::all_of(map().begin(), map().end(), [&](const auto& member) {
           const Value* twin = other.find(member.first);
           return twin != nullptr && *twin == member.second;
         });
}

std::string_view describe(Value::Kind kind) {
  static constexpr std::array kNames = {"nothing", "true or false", "a whole number", "a number",
                                        "text",    "a list",        "a map"};
  return kNames.at(static_cast<size_t>(kind));
}

void set_member(Value::Map& map, std::string_view key, Value value) {
  for (auto& member : map) {
    if (member.first == key) {
      member.second = std::move(value);
      return;
    }
  }
  map.emplace_back(key, std::move(value));
}

}  // namespace assay
