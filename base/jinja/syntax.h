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
    builtin,      // subject, arguments: a filter or a test
    labelled,     // value: a keyword argument, a macro's parameter or a link in a comparison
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
  std::string name;  // of the variable, function, method, label or operator
  Object literal;    // a part that the source leaves out is the omitted literal
  const Builtin* builtin = nullptr;
  std::vector<Expression> operands;
  size_t height = 0;
};

using Block = std::vector<Statement>;

struct Statement {
  enum class Kind { verbatim, print, branch, loop, leave_loop, next_pass, assign, capture, macro };

  Kind kind = Kind::verbatim;
  int line = 0;
  std::string text;
  Expression target;  // what is assigned; for a macro, its name and parameters in the form of a call
  Expression value;   // what is printed, tested, looped over or assigned
  Expression filter;  // a loop's `if`
  Block body;
  Block otherwise;
};

}  // namespace assay::jinja
