#include "engine/remote/window.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/field.h"

namespace assay {
namespace {

constexpr size_t kUnbounded = size_t{1} << 40;

// To score, a server holds a passage's last token, which the built-in engine is never fed, and generates one.
constexpr size_t kEchoOverhead = 2;

std::optional<size_t> configured_window(const ModelFiles& files) {
  const Field whole = files.document_or_empty("config.json");
  const Field config = whole.find("text_config").value_or(whole);
  for (const char* key : {"n_positions", "max_position_embeddings", "n_ctx"}) {
    if (const auto window = config.find(key)) return window->integer_from(1);
  }
  return std::nullopt;
}

}  // namespace

RemoteWindow choose_window(std::optional<size_t> asked, std::optional<size_t> served,
                           const std::optional<ModelFiles>& tokenizer) {
  if (asked && served && *asked > *served) {
    throw bad_input({"--max-length"}, fmt::format("{} is more than the server's window", *asked),
                    fmt::format("Ask for at most {}.", *served));
  }
  size_t limit = served.value_or(kUnbounded);
  if (!served && tokenizer) limit = configured_window(*tokenizer).value_or(kUnbounded);
  // A server may stretch the model's window, and the user may know that it does.
  if (asked > limit) limit = kUnbounded;
  const size_t window = std::min(asked.value_or(limit), kUnbounded);
  return {window != kUnbounded, window, std::min(window, std::max(limit, kEchoOverhead + 1) - kEchoOverhead)};
}

}  // namespace assay
