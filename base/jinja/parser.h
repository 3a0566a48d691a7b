#pragma once

#include "base/jinja/lexer.h"
#include "base/jinja/syntax.h"

namespace assay::jinja {

Block parse_template(TokenStream& tokens);

}  // namespace assay::jinja
