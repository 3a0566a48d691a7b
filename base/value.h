#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace assay {

// Immutable data whose shape is not known until it is read: a JSON or YAML document, a dataset's row, a
// template's variables. Copies share their lists and maps. It keeps the parsers' heavy headers in one file
// each.
class Value {
 public:
  using List = std::vector<Value>;
  using Map = std::vector<std::pair<std::string, Value>>;  // in written order, which some datasets rely on

  enum class Kind { null, boolean, integer, real, text, list, map };

  Value() = default;
  Value(bool boolean) : data_(boolean) {}
  template <std::integral T>
  Value(T integer) : data_(static_cast<int64_t>(integer)) {}
  Value(double real) : data_(real) {}
  Value(std::string text) : data_(std::move(text)) {}
  Value(std::string_view text) : data_(std::string(text)) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(List list);
  Value(Map map);

  template <class Range>
  static Value list_of(const Range& range) {
    return List(range.begin(), range.end());
  }

  Kind kind() const { return static_cast<Kind>(data_.index()); }
  bool is_null() const { return kind() == Kind::null; }
  bool is_boolean() const { return kind() == Kind::boolean; }
  bool is_integer() const { return kind() == Kind::integer; }
  bool is_number() const { return is_integer() || kind() == Kind::real; }
  bool is_text() const { return kind() == Kind::text; }
  bool is_list() const { return kind() == Kind::list; }
  bool is_map() const { return kind() == Kind::map; }

  // Each expects its kind. For input that may be wrong, `Field` gives errors that a user can act on.
  bool boolean() const { return std::get<bool>(data_); }
  int64_t integer() const { return std::get<int64_t>(data_); }
  double number() const { return is_integer() ? static_cast<double>(integer()) : std::get<double>(data_); }
  const std::string& text() const { return std::get<std::string>(data_); }
  const List& list() const { return *std::get<std::shared_ptr<const List>>(data_); }
  const Map& map() const { return *std::get<std::shared_ptr<const Map>>(data_); }

  // A list's items, or any other value alone.
  List one_or_many() const { return is_list() ? list() : List{*this}; }

  // Null if the key is absent or this is not a map.
  const Value* find(std::string_view key) const;

  // As in Python: 1 equals 1.0, and the order of a map's keys does not count.
  bool operator==(const Value& other) const;

 private:
  std::variant<std::monostate, bool, int64_t, double, std::string, std::shared_ptr<const List>,
               std::shared_ptr<const Map>>
      data_;
};

// "a list", "text": for error messages.
std::string_view describe(Value::Kind kind);

// Replaces the key's value, or appends the pair.
void set_member(Value::Map& map, std::string_view key, Value value);

}  // namespace assay
