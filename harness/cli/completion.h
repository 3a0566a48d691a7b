#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

struct CommandTree {
  std::string name;
  std::vector<std::string> switches;
  std::vector<std::string> flags;  // that take a value
  std::vector<CommandTree> commands;
};

// What the last of the words may become. None where it is a file's name, which the shell knows better.
std::vector<std::string> completions(const CommandTree& program, std::span<const std::string> words);

// It asks `assay __complete WORD...`, and so is never out of date.
std::string_view completion_script(const std::string& shell);

}  // namespace assay
