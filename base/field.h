#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/value.h"

namespace assay {

// A value inside a JSON or YAML document that knows where it stands, so that reading it as the wrong type,
// or asking for a key that is absent, fails with the file, the line and the key.
class Field {
 public:
  // Gives the line of the value that a path of keys (and list indices, as digits) leads to.
  using LineFinder = std::function<int(const std::vector<std::string>& path)>;

  // Without a finder, it has no lines.
  Field(
      Value root, std::string file, LineFinder find_line = [](const auto& /*path*/) { return 0; });

  const Value& value() const { return *value_; }
  Place place() const;
  std::string key() const;   // the last step of the path
  std::string name() const;  // the whole path, with dots

  // A null value counts as absent.
  std::optional<Field> find(std::string_view key) const;
  Field at(std::string_view key) const;
  std::vector<Field> members() const;
  std::vector<Field> items() const;
  std::vector<Field> one_or_many() const;  // a list's items, or anything else as a list of one

  // This field and all within it, as a program wrote them: `boolean`, `integer` and `number` take no text.
  Field strict() const;

  // A switch or a number may be written as text, as a flag's is.
  bool boolean() const;
  int64_t integer() const;
  int integer_from(int least) const;  // also checks that it fits an int
  double number() const;
  size_t count_between(int least, int most) const;
  double number_between(double least, double most) const;

  std::string text() const;  // a whole number passes as its digits

  bool boolean_or(std::string_view key, bool fallback) const;
  double number_or(std::string_view key, double fallback) const;
  std::string text_or(std::string_view key, std::string_view fallback) const;

  // The index of this text among `options`; anything else is refused by name.
  size_t one_of(const std::vector<std::string>& options) const;
  // The same for a word that people type, in any case. Go by the index: the text may be `INT8`.
  size_t keyword_among(const std::vector<std::string>& options) const;
  // Refuses any other key, and suggests the nearest.
  void allow_only(const std::vector<std::string>& keys) const;

  Error error(std::string problem, std::string remedy) const;

 private:
  struct Document;

  Field child(std::string step, const Value& value) const;
  void expect(bool holds, Value::Kind wanted) const;

  std::shared_ptr<const Document> document_;
  const Value* value_;
  std::vector<std::string> path_;
  bool is_strict_ = false;
};

// A value that no document holds. Errors in any part of it name that place.
Field field_at(const Place& place, Value value);

// Both are strict.
Field json_document(std::string text, const Place& start);
Field read_json_file(const std::filesystem::path& path);

}  // namespace assay
