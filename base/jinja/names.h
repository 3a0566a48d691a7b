#pragma once

#include "base/jinja/lexer.h"
#include "base/jinja/syntax.h"

// What is settled about a template's names once it is parsed.
namespace assay::jinja {

// Refuses unknown filters, tests and methods. In the chat dialect some wait until they are reached, as in
// Jinja2, so that a branch for tools or images does not stand in the way of a plain chat.
void check_builtins(const Block& body, const TokenStream& tokens);

// In Jinja2, a name that a scope sets before it reads it is undefined from the scope's start: the loops and
// macros above the `set` do not see the caller's variable of that name. This spells that out as assignments.
void hide_names_set_later(Block& body);

}  // namespace assay::jinja
