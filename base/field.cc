#include "base/field.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"

namespace assay {
namespace {

std::optional<int64_t> integer_in(const Value& value) {
  if (value.is_text()) return parse_integer(value.text());
  return value.is_integer() ? std::optional(value.integer()) : std::nullopt;
}

std::optional<double> number_in(const Value& value) {
  if (value.is_text()) return parse_real(value.text());
  return value.is_number() ? std::optional(value.number()) : std::nullopt;
}

Error not_of_kind(const Field& field, Value::Kind wanted) {
  return field.error(fmt::format("{} is {}", field.name(), describe(field.value().kind())),
                     fmt::format("Make it {}.", describe(wanted)));
}

}  // namespace

struct Field::Document {
  Value root;
  std::string file;
  LineFinder find_line;
};

Field::Field(Value root, std::string file, LineFinder find_line)
    : document_(std::make_shared<Document>(Document{std::move(root), std::move(file), std::move(find_line)})),
      value_(&document_->root) {}

Place Field::place() const { return {document_->file, document_->find_line(path_)}; }

std::string Field::key() const { return path_.empty() ? "" : path_.back(); }

std::string Field::name() const { return path_.empty() ? "the top level" : "'" + join(path_, ".") + "'"; }

Field Field::child(std::string step, const Value& value) const {
  Field inner = *this;
  inner.value_ = &value;
  inner.path_.push_back(std::move(step));
  return inner;
}

void Field::expect(bool holds, Value::Kind wanted) const {
  if (!holds) throw not_of_kind(*this, wanted);
}

std::optional<Field> Field::find(std::string_view key) const {
  expect(value_->is_map(), Value::Kind::map);
  const Value* member = value_->find(key);
  if (member == nullptr || member->is_null()) return std::nullopt;
  return child(std::string(key), *member);
}

Field Field::at(std::string_view key) const {
  if (auto member = find(key)) return *std::move(member);
  throw error(fmt::format("{} has no '{}'", name(), key), fmt::format("Add the key '{}'.", key));
}

std::vector<Field> Field::members() const {
  expect(value_->is_map(), Value::Kind::map);
  std::vector<Field> fields;
  for (const auto& [step, member] : value_->map()) fields.push_back(child(step, member));
  return fields;
}

std::vector<Field> Field::items() const {
  expect(value_->is_list(), Value::Kind::list);
  std::vector<Field> fields;
  for (const Value& item : value_->list()) fields.push_back(child(std::to_string(fields.size()), item));
  return fields;
}

std::vector<Field> Field::one_or_many() const { return value_->is_list() ? items() : std::vector{*this}; }

Field Field::strict() const {
  Field same = *this;
  same.is_strict_ = true;
  return same;
}

bool Field::boolean() const {
  // YAML 1.1, which PyYAML reads, has all of these.
  if (value_->is_text() && !is_strict_)
    return keyword_among({"true", "false", "yes", "no", "on", "off"}) % 2 == 0;
  expect(value_->is_boolean(), Value::Kind::boolean);
  return value_->boolean();
}

int64_t Field::integer() const {
  const auto whole = integer_in(*value_);
  if (!whole || (is_strict_ && value_->is_text())) throw not_of_kind(*this, Value::Kind::integer);
  return *whole;
}

int Field::integer_from(int least) const {
  constexpr int kMost = std::numeric_limits<int>::max();
  if (integer() < least || integer() > kMost) {
    throw error(fmt::format("{} is {}", name(), integer()),
                fmt::format("Give a whole number from {} to {}.", least, kMost));
  }
  return static_cast<int>(integer());
}

double Field::number() const {
  const auto real = number_in(*value_);
  if (!real || (is_strict_ && value_->is_text())) throw not_of_kind(*this, Value::Kind::real);
  return *real;
}

std::string Field::text() const {
  if (value_->is_integer()) return std::to_string(value_->integer());
  expect(value_->is_text(), Value::Kind::text);
  return value_->text();
}

size_t Field::count_between(int least, int most) const {
  const auto count = integer_in(*value_);
  if (count && *count >= least && *count <= most) return *count;
  throw error(name() + " is " + excerpt(value_->is_text() ? value_->text() : to_json(*value_)),
              "Give a whole number from " + with_commas(least) + " to " + with_commas(most) + ".");
}

double Field::number_between(double least, double most) const {
  const auto number = number_in(*value_);
  if (number && *number >= least && *number <= most) return *number;
  throw error(name() + " is " + excerpt(value_->is_text() ? value_->text() : to_json(*value_)),
              std::isfinite(most)    ? fmt::format("Give a number from {} to {}.", least, most)
              : std::isfinite(least) ? fmt::format("Give a number from {} up, written as in 0.05.", least)
                                     : "Give a number, written as in 0.05.");
}

bool Field::boolean_or(std::string_view key, bool fallback) const {
  const auto member = find(key);
  return member ? member->boolean() : fallback;
}

double Field::number_or(std::string_view key, double fallback) const {
  const auto member = find(key);
  return member ? member->number() : fallback;
}

std::string Field::text_or(std::string_view key, std::string_view fallback) const {
  const auto member = find(key);
  return member ? member->text() : std::string(fallback);
}

size_t Field::one_of(const std::vector<std::string>& options) const {
  const std::string given = text();
  const auto found = std::find(options.begin(), options.end(), given);
  if (found == options.end()) {
    throw error(fmt::format("{} is '{}', which is not supported", name(), given), suggest(given, options));
  }
  return static_cast<size_t>(found - options.begin());
}

size_t Field::keyword_among(const std::vector<std::string>& options) const {
  const std::string given = to_lower(text());
  if (std::ranges::count(options, given, to_lower) != 1) return one_of(options);
  return static_cast<size_t>(std::ranges::find(options, given, to_lower) - options.begin());
}

void Field::allow_only(const std::vector<std::string>& keys) const {
  for (const Field& member : members()) {
    if (std::find(keys.begin(), keys.end(), member.key()) == keys.end()) {
      throw member.error("unknown key " + member.name(), suggest(member.key(), keys));
    }
  }
}

Error Field::error(std::string problem, std::string remedy) const {
  return bad_input(place(), std::move(problem), std::move(remedy));
}

Field field_at(const Place& place, Value value) {
  return {std::move(value), place.file, [line = place.line](const auto& /*path*/) { return line; }};
}

Field json_document(std::string text, const Place& start) {
  Value root = parse_json(text, start);
  // The parser keeps no positions. Looking for each key after the one before finds the line, and costs
  // nothing until there is an error to report.
  auto find_line = [text = std::move(text), first = std::max(start.line, 1)](const auto& path) {
    size_t offset = 0;
    for (const std::string& key : path) {
      const size_t found = text.find('"' + key + "\":", offset);
      if (found != std::string::npos) offset = found;
    }
    return first + static_cast<int>(std::count(text.data(), text.data() + offset, '\n'));
  };
  return Field(std::move(root), start.file, std::move(find_line)).strict();
}

Field read_json_file(const std::filesystem::path& path) {
  return json_document(read_text_file(path), {path.string()});
}

}  // namespace assay
