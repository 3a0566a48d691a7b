// Colang 1.0, as far as it says "if the user says something like this, reply that".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace assay::guard {

struct ColangLine {
  std::string text;  // without its indentation and its comment
  Place place;
};

struct ColangBlock {
  std::string name;
  Place place;
  std::vector<ColangLine> lines;  // of a user or a bot, the sayings without their quotes
};

struct Colang {
  std::vector<ColangBlock> users;
  std::vector<ColangBlock> bots;
  std::vector<ColangBlock> flows;  // and subflows
};

// Adds a file's blocks. A user or a bot that is defined again gains the new sayings.
void parse_colang(std::string_view text, const std::string& file, Colang& into);

// Null if there is none.
const ColangBlock* find_block(const std::vector<ColangBlock>& blocks, std::string_view name);

// With one space between its words.
std::string tidy_name(std::string_view name);

}  // namespace assay::guard
