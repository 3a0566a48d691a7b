#include "engine/fidelity/windows.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/files.h"
#include "engine/text/model_tokenizer.h"

namespace assay {
namespace {

// Far more than tokens have on average. It spares tokenizing the rest of a large file.
constexpr size_t kMostBytesPerToken = 64;
constexpr size_t kLeastWindow = 4;

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) != "\r\n") plain += text[i] == '\r' ? '\n' : text[i];
  }
  return plain;
}

}  // namespace

WindowedText read_windows(const std::string& file, const ModelTokenizer& tokenizer, size_t vocabulary,
                          size_t model_window, std::optional<size_t> limit) {
  const size_t length = std::min(kWindowTokens, model_window);
  if (length < kLeastWindow)
    throw bad_input({"--max-length"}, "this window is too short to measure in", "Leave the flag out.");
  std::string text = with_plain_line_ends(read_text_file(file));
  if (limit) text.resize(std::min(text.size(), *limit * length * kMostBytesPerToken));
  const std::vector<Token> tokens = tokenizer.encode(text);
  if (tokens.size() < length) {
    throw bad_input({file}, fmt::format("this has {} tokens, and one window takes {}", tokens.size(), length),
                    fmt::format("Give a longer text: about {} words for each window.", length * 3 / 4));
  }
  if (static_cast<size_t>(std::ranges::max(tokens)) >= vocabulary) {
    throw bad_input({file},
                    fmt::format("this has token {}, but the model knows only {} tokens",
                                std::ranges::max(tokens), vocabulary),
                    "Check that tokenizer.json and the weights belong to the same model.");
  }
  const size_t count = std::min(tokens.size() / length, limit.value_or(SIZE_MAX));
  const std::vector<Token> of_nothing = tokenizer.encode("");
  WindowedText cut{
      .sha256 = sha256({reinterpret_cast<const char*>(tokens.data()), count * length * sizeof(Token)})};
  for (size_t first = 0; first < count * length; first += length) {
    Window& window = cut.windows.emplace_back(&tokens[first], &tokens[first] + length);
    if (!of_nothing.empty() && of_nothing.front() == tokenizer.prefix()) window.front() = tokenizer.prefix();
  }
  return cut;
}

Step step_over(const Window& window, Slice positions) {
  const auto end = static_cast<int32_t>(positions.first + positions.count);
  const Slice scored = scored_part(window);
  Step step{.spans = {{Span::kNoParent, 0, 0, end}}};
  for (int32_t position = 0; position < end; ++position) {
    step.key_slots.push_back(position);
    if (static_cast<size_t>(position) < positions.first) continue;
    if (position - scored.first < scored.count) {
      step.shown_rows.push_back(static_cast<int32_t>(step.scored_rows.size()));
      step.scored_rows.push_back(static_cast<int32_t>(step.rows.size()));
    }
    step.rows.push_back({window[position], position, 0, step.key_slots.back()});
  }
  return step;
}

}  // namespace assay
