#pragma once

#include <string>
#include <vector>

#include "base/jinja/object.h"

// The syntax tree. Lines count from 0.
namespace assay::jinja {

struct Builtin;

struct Expression {
  // The comments list the operands.
  enum class Kind {
    literal,
    variable,
    list,         // items
    tuple,        // items
    map,          // key, value, key, value...
    attribute,    // owner; `literal` is the key
    index,        // owner, key
    slice,        // owner, start, stop, step
    call,         // arguments
    method,       // owner, arguments
    filter,       // subject, arguments
    test,         // subject, arguments
    labelled,     // value: a keyword argument, a macro's parameter or a link in a comparison
    spread,       // map: **keywords
    sign,         // number
    arithmetic,   // left, right
    comparison,   // first, then links
    negation,     // condition
    conjunction,  // left, right
    disjunction,  // left, right
    conditional,  // if true, condition, if false
  };

  Kind kind = Kind::literal;
  int line = 0;
  std::string name;                  // of the variable, function, method, filter, test, label or operator
  Object literal;                    // a part that the source leaves out is the omitted literal
  const Builtin* builtin = nullptr;  // the filter or test, if it is known
  std::vector<Expression> operands;
  size_t height = 0;
};

using Block = std::vector<Statement>;

// The variable that holds what a block has rendered. No template can spell it.
constexpr std::string_view kBodyText = "(body)";

struct Statement {
  // A capture assigns what its body renders, and a section prints it.
  enum class Kind { verbatim, print, branch, loop, leave_loop, next_pass, assign, capture, section, macro };

  Kind kind = Kind::verbatim;
  int line = 0;
  std::string text;
  Expression target;  // what is assigned; for a macro, its name and parameters in the form of a call
  Expression value;   // what is printed, tested, looped over or assigned
  Expression filter;  // a loop's `if`, or what a capture or a section makes of `kBodyText`
  Block body;
  Block otherwise;
};

}  // namespace assay::jinja
