#include "harness/cli/json_lines.h"

#include <fmt/core.h>

#include <array>
#include <cstdio>

#include "base/json.h"
#include "base/text.h"

namespace assay {

std::vector<Field> read_input_lines() {
  const std::string source = "standard input";
  std::string bytes;
  std::array<char, 65536> block;
  while (const size_t count = std::fread(block.data(), 1, block.size(), stdin))
    bytes.append(block.data(), count);

  std::vector<Field> lines;
  int number = 0;
  for (std::string& line : split(decode_text(std::move(bytes), source), '\n')) {
    ++number;
    if (!strip(line).empty()) lines.push_back(json_document(std::move(line), {source, number}));
  }
  return lines;
}

void print_line(const Value& line) { fmt::print("{}\n", to_json(line)); }

}  // namespace assay
