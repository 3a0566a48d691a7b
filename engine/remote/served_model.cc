#include "engine/remote/served_model.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace assay {
namespace {

constexpr size_t kMostNamesShown = 20;

std::optional<size_t> window_of(const Value& entry) {
  for (const char* key : {"max_model_len", "context_length", "context_window", "max_context_length"}) {
    if (const int64_t window = count_in(entry, key).value_or(0); window > 0) return window;
  }
  if (const int64_t window = count_in(member_of(entry, "meta"), "n_ctx").value_or(0); window > 0)
    return window;
  return std::nullopt;
}

ServedModel served_as(std::string name, const Value& entry) {
  return {std::move(name), text_in(entry, "owned_by"), window_of(entry)};
}

}  // namespace

ServedModel find_served_model(Server& server, const std::string& name) {
  const Endpoint& endpoint = server.endpoint();
  Value answer;
  // Some servers keep no list, and some keys may not read it.
  const Outcome failure = server.fetch("/models", {}, {}, answer);
  if (failure && (!failure->is_refusal() || (name.empty() && failure->status != 404)))
    throw Error(failure->error);

  const Value::List& entries = answer.is_list() ? answer.list() : list_in(answer, "data");
  std::vector<std::string> names;
  for (const Value& entry : entries) {
    names.push_back(text_in(entry, "id"));
    const bool named = names.back() == name || std::ranges::count(list_in(entry, "aliases"), Value(name)) > 0;
    if (name.empty() ? entries.size() == 1 : named)
      return served_as(name.empty() ? names.back() : name, entry);
  }
  if (name.empty() && names.empty()) {
    throw bad_input({endpoint.base()}, "the server lists no models",
                    "Check the address, or name the model with --model-name.");
  }
  if (name.empty()) {
    throw bad_input({endpoint.base()}, fmt::format("the server has {} models", names.size()),
                    choose_among(endpoint, names));
  }
  // A server with one model may answer to any name, and the run would then record the wrong one.
  if (names.size() == 1) {
    throw bad_input({endpoint.base()}, "the server has no model " + excerpt(name),
                    choose_among(endpoint, names));
  }
  return {.name = name, .listed_instead = std::move(names)};
}

std::string choose_among(const Endpoint& endpoint, const std::vector<std::string>& names) {
  std::vector<std::string> shown;
  for (size_t i = 0; i < std::min(names.size(), kMostNamesShown); ++i)
    shown.push_back(endpoint.quote(names[i]));
  if (names.size() > shown.size()) shown.push_back(fmt::format("and {} more", names.size() - shown.size()));
  return fmt::format("Give --model-name one of: {}.", join(shown, ", "));
}

}  // namespace assay
