#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/jinja/dialect.h"

namespace assay {
class Value;
}

namespace assay::jinja {

class Object;
struct Statement;

using List = std::vector<Object>;
using Pairs = std::vector<std::pair<Object, Object>>;

// Something that was looked for and not found. It is an error only once it is used.
struct Missing {
  std::string path;                // "row.answer"
  std::string name;                // "answer"
  std::vector<std::string> known;  // the names that do exist there
  std::string remedy;              // for when there are none
};

// A Python value, while a template runs. Unlike `Value` it may be undefined, a tuple or a macro, its maps
// take any key, and copies share their text.
class Object {
 public:
  enum class Kind : uint8_t {
    omitted,    // an argument or a part of a slice that is not given
    undefined,  // StrictUndefined
    lenient,    // Undefined: false, empty, and prints as nothing
    none,
    boolean,
    integer,
    real,
    text,
    list,
    tuple,
    range,
    view,      // of a map's keys, values or items
    iterator,  // what Jinja2 makes lazily, such as the result of `map`
    loop,
    map,
    space,  // a namespace
    macro,
    function,  // a global one, which can only be asked whether it is defined
  };

  Object();
  Object(const Object& other);
  Object(Object&& other) noexcept;
  Object& operator=(Object other) noexcept;
  ~Object();

  static Object undefined(Missing missing, Dialect dialect);
  static Object no_else();  // what an `if` with no `else` gives: lenient in both dialects
  static Object function();
  static Object none();
  static Object boolean(bool value);
  static Object integer(int64_t value);
  static Object real(double value);
  static Object text(std::string_view value);
  static Object markup(std::string_view value);  // text that escapes for HTML whatever is added to it
  static Object sequence(Kind kind, List items);
  static Object list(List items);
  static Object map(Pairs pairs);
  static Object loop(Object items, size_t position);

  // These three refer to their argument, which must outlive the rendering.
  static Object space(Pairs& attributes);
  static Object macro(const Statement& definition);
  static Object borrow(const Value& value);

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool is_defined() const { return kind_ > Kind::lenient; }
  bool is_markup() const { return is(Kind::text) && integer_ != 0; }
  bool is_whole() const { return is(Kind::boolean) || is(Kind::integer); }
  bool is_number() const { return is_whole() || is(Kind::real); }
  bool is_indexed() const { return kind_ >= Kind::list && kind_ <= Kind::range; }
  bool has_items() const { return kind_ >= Kind::list && kind_ <= Kind::iterator; }

  // Each expects its kind.
  int64_t integer() const { return integer_; }  // also a boolean, and a loop's position
  double number() const;
  const std::string& text() const { return *static_cast<const std::string*>(data_.get()); }
  const List& items() const;
  const Pairs& pairs() const;
  Pairs& attributes() const;
  const Statement& definition() const { return *static_cast<const Statement*>(data_.get()); }

  // Roughly the bytes that it would take if nothing in it were shared.
  size_t weight() const;

  // What an operation that reads it once is likely to cost.
  size_t steps() const;

  void require_defined() const;
  void require_plain() const;  // not markup
  void require_hashable() const;

  // Python's iterators are empty the second time. That is never what was meant, so it is refused.
  void consume() const;

 private:
  Object(Kind kind, int64_t integer, std::shared_ptr<const void> data);

  size_t depth() const;

  Kind kind_ = Kind::omitted;
  int64_t integer_ = 0;  // or a real's bits
  std::shared_ptr<const void> data_;
};

// Fails with no place: the evaluator knows the line, and adds it.
[[noreturn]] void refuse(std::string_view problem, std::string_view remedy);
// For an object that does not suit `purpose`, such as "loop over". An undefined one is reported as that.
[[noreturn]] void refuse_kind(std::string_view purpose, const Object& object, std::string_view remedy);

void check_size(size_t bytes);

// "a list", "text": for error messages.
std::string_view describe(const Object& object);

Value to_value(const Object& object);

}  // namespace assay::jinja
