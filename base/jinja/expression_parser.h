#pragma once

#include "base/jinja/lexer.h"
#include "base/jinja/syntax.h"

namespace assay::jinja {

// One expression, or several with commas as a tuple.
Expression parse_expressions(TokenStream& tokens);

// The same, but it stops at an `if`, which in a loop begins the filter.
Expression parse_unconditional(TokenStream& tokens);

// The filters, if any, that apply to a block's text. `bare` says that the first has no '|' before it.
Expression parse_body_filters(TokenStream& tokens, bool bare);

// What can be assigned to: a name, a namespace's attribute, or a tuple of targets.
Expression parse_target(TokenStream& tokens);

// Refuses a depth at which parsing or freeing the tree could overflow the stack.
void check_nesting(const TokenStream& tokens, size_t depth);

}  // namespace assay::jinja
