// Standard input and output, for the commands that map a line to a line.
#pragma once

#include <vector>

#include "base/field.h"

namespace assay {

// All of it, so that a mistake on the last line is found before any work is done.
std::vector<Field> read_input_lines();

void print_line(const Value& line);

}  // namespace assay
