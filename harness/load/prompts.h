#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engine/api/token.h"
#include "reports/load/load.h"

namespace assay {

// The made-up part of prompts, in symbols that stand for tokens or words: a prefix if one is to be shared, a
// tag that is never the same twice, and then filler, unless a file's text is to follow.
class PromptMaker {
 public:
  static constexpr size_t kTagLength = 4;

  PromptMaker(size_t symbols, uint64_t first_tag) : symbols_(symbols), next_tag_(first_tag) {}

  std::vector<Token> make(const Load& load, size_t number);

 private:
  size_t symbols_;
  uint64_t next_tag_;
};

// A load's length of prompts, where the longest text of its file, if any, has so many tokens.
size_t longest_prompt(const Load& load, size_t longest_text);

// The texts of the load's file, in its order. Requests take them in turn, and start again at the end.
std::vector<std::string> read_prompts(const Load& load);

// Something for each file and column.
template <class T>
using ByPromptFile = std::map<std::pair<std::string, std::string>, T>;
inline auto prompt_file_of(const Load& load) { return std::pair(load.prompts, load.prompt_column); }

// A word that common tokenizers take as one token after a space.
constexpr size_t kPlainWords = 256;
std::string_view plain_word(Token symbol);

}  // namespace assay
