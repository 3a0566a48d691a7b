#include "base/json.h"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <unordered_map>

namespace assay {
namespace {

using Json = nlohmann::ordered_json;

// Far above any real file, and far below what would overflow the stack of a recursive reader.
constexpr size_t kMaxDepth = 200;

// A repeated key keeps its first place and its last value, as in Python.
Value::Map without_repeats(Value::Map members) {
  std::unordered_map<std::string_view, size_t> places(members.size());
  Value::Map unique;
  unique.reserve(members.size());  // so that the views in `places` stay valid
  for (auto& member : members) {
    if (const auto seen = places.find(member.first); seen != places.end()) {
      unique[seen->second].second = std::move(member.second);
    } else {
      unique.push_back(std::move(member));
      places.emplace(unique.back().first, unique.size() - 1);
    }
  }
  return unique;
}

// Builds a Value from the parser's events, with no second tree in between.
class Builder final : public nlohmann::json_sax<Json> {
 public:
  Builder(std::string_view text, const Place& start) : text_(text), start_(start) {}

  Value take() { return std::move(root_); }

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(int64_t value) override { return add(value); }
  bool number_unsigned(uint64_t value) override {
    return value > std::numeric_limits<int64_t>::max() ? add(static_cast<double>(value)) : add(value);
  }
  bool number_float(double value, const std::string& /*spelling*/) override { return add(value); }
  bool string(std::string& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(std::string& name) override {
    open_.back().members.emplace_back(std::move(name), Value());
    return true;
  }
  bool start_object(size_t /*size*/) override { return open(true); }
  bool start_array(size_t /*size*/) override { return open(false); }
  bool end_object() override { return close(without_repeats(std::move(open_.back().members))); }
  bool end_array() override { return close(std::move(open_.back().items)); }

  bool parse_error(size_t offset, const std::string& /*token*/, const Json::exception& error) override {
    const std::string_view read = text_.substr(0, std::max<size_t>(offset, 1) - 1);
    const int line = std::max(start_.line, 1) + static_cast<int>(std::count(read.begin(), read.end(), '\n'));
    std::string_view reason = error.what();
    if (const size_t dash = reason.find(" - "); dash != std::string_view::npos)
      reason.remove_prefix(dash + 3);
    reason = reason.substr(0, reason.find("; last read"));
    throw bad_input({start_.file, line}, "not valid JSON: " + std::string(reason),
                    "Mend the JSON there; if the file was cut off, copy or download it again.");
  }

 private:
  struct Container {
    bool is_map;
    Value::List items;
    Value::Map members;
  };

  bool open(bool is_map) {
    if (open_.size() == kMaxDepth) {
      throw bad_input(start_, "JSON nested more than " + std::to_string(kMaxDepth) + " deep", "Flatten it.");
    }
    open_.push_back({is_map});
    return true;
  }

  bool close(Value container) {
    open_.pop_back();
    return add(std::move(container));
  }

  bool add(Value value) {
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (open_.back().is_map) {
      open_.back().members.back().second = std::move(value);
    } else {
      open_.back().items.push_back(std::move(value));
    }
    return true;
  }

  std::string_view text_;
  const Place& start_;
  std::vector<Container> open_;
  Value root_;
};

Json convert(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::null: break;
    case Value::Kind::boolean: return value.boolean();
    case Value::Kind::integer: return value.integer();
    case Value::Kind::real: return value.number();
    case Value::Kind::text: return value.text();
    case Value::Kind::list: {
      Json array = Json::array();
      for (const Value& item : value.list()) array.push_back(convert(item));
      return array;
    }
    case Value::Kind::map: {
      Json object = Json::object();
      // The keys are already unique; appending skips a linear search for each.
      auto& members = object.get_ref<Json::object_t&>();
      members.reserve(value.map().size());
      for (const auto& [key, member] : value.map()) members.emplace_back(key, convert(member));
      return object;
    }
  }
  return nullptr;
}

}  // namespace

Value parse_json(std::string_view text, const Place& start) {
  Builder builder(text, start);
  Json::sax_parse(text.begin(), text.end(), &builder);
  return builder.take();
}

std::string to_json(const Value& value, int indent) {
  return convert(value).dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace assay
