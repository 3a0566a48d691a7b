// Dialog flows. NeMo may ask a model to name the intent; here the nearest example always decides.
#include <fmt/core.h>

#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "guardrails/nemo/flows.h"

namespace assay::guard {
namespace {

// Without a threshold, NeMo's model could name an intent that has no flow. This keeps far messages from being
// forced into one.
constexpr double kUsualCosine = 0.5;

bool is_listed(const ColangBlock& flow, const NemoFolder& folder) {
  return std::ranges::any_of(kStageNames, [&](const char* stage) {
    return std::ranges::any_of(folder.items(fmt::format("rails.{}.flows", stage)),
                               [&](const Field& entry) { return tidy_name(entry.text()) == flow.name; });
  });
}

Error unsupported(const ColangLine& step) {
  return bad_input(
      step.place, "the step " + excerpt(step.text) + " is not supported",
      "A flow here is `user NAME`, or several with `or`, then `bot NAME` lines, and perhaps `stop`.");
}

// Adds what the flow says to each intent that starts it.
void read_flow(const ColangBlock& flow, const NemoFolder& folder, Value::Map& replies) {
  std::vector<std::string> intents;
  std::vector<std::string> sayings;
  bool has_spoken = false;
  for (const ColangLine& step : flow.lines) {
    if (step.text.starts_with("user ") && intents.empty()) {
      std::string names = step.text.substr(5);
      for (size_t at = 0; (at = names.find(" or user ")) != std::string::npos;) names.replace(at, 9, "\n");
      intents = split(names, '\n');
      for (const std::string& intent : intents) {
        if (intent == "...") throw unsupported(step);
        const ColangBlock* user = find_block(folder.colang.users, intent);
        if (user == nullptr || user->lines.empty())
          throw bad_input(step.place, "the intent " + excerpt(intent) + " has no examples",
                          "Give some under `define user`.");
      }
    } else if (step.text.starts_with("bot ") && !intents.empty() && step.text[4] != '$') {
      const std::string bot = step.text.substr(4);
      has_spoken = true;
      if (const auto saying = folder.saying_of(bot)) {
        sayings.push_back(*saying);
      } else if (bot.starts_with("refuse")) {
        sayings.push_back(folder.saying_of("refuse to respond").value_or(Policy().message));
      }
    } else if (step.text == "stop") {
      break;
    } else {
      throw unsupported(step);
    }
  }
  if (sayings.empty() && has_spoken)
    log_warning(to_string(flow.place) +
                ": this flow's bot has no saying, so the model answers as it would without it");
  for (const std::string& intent : sayings.empty() ? std::vector<std::string>() : intents) {
    if (Value(replies).find(intent) == nullptr) replies.emplace_back(intent, join(sayings, "\n"));
  }
}

// NeMo's threshold is on 1 - sqrt(2 - 2 cos) / 2.
double least_cosine(const NemoFolder& folder) {
  const auto only = folder.find("rails.dialog.user_messages.embeddings_only");
  if (!only || !only->boolean()) return kUsualCosine;
  const auto threshold = folder.find("rails.dialog.user_messages.embeddings_only_similarity_threshold");
  const double distance = threshold ? 2 * (1 - threshold->number_between(0, 1)) : 2;
  return 1 - distance * distance / 2;
}

}  // namespace

Value rail_of_dialog(const NemoFolder& folder) {
  Value::Map replies;
  const auto fallback = folder.find("rails.dialog.user_messages.embeddings_only_fallback_intent");
  for (const ColangBlock& flow : folder.colang.flows) {
    if (is_listed(flow, folder)) continue;
    if (fallback && !flow.lines.empty() && flow.lines.front().text == "user " + tidy_name(fallback->text()))
      throw fallback->error("a flow for the fallback intent is not supported",
                            "Use a `topic` rail with `allowed` topics.");
    read_flow(flow, folder, replies);
  }
  if (replies.empty()) return {};

  Value::Map denied;
  Value::Map allowed;
  for (const ColangBlock& user : folder.colang.users) {
    Value::List examples;
    for (const ColangLine& line : user.lines) examples.emplace_back(line.text);
    if (!examples.empty())
      (Value(replies).find(user.name) != nullptr ? denied : allowed).emplace_back(user.name, examples);
  }
  Value::Map topics = {
      {"type", "topic"}, {"similarity", least_cosine(folder)}, {"others", "allowed"}, {"denied", denied}};
  if (!allowed.empty()) topics.emplace_back("allowed", allowed);
  for (const Field& model : folder.items("models")) {
    if (model.at("type").text() != "embeddings") continue;
    model.at("engine").one_of({"FastEmbed", "SentenceTransformers"});
    const std::string name = model.at("model").text();
    topics.emplace_back("model",
                        name.find('/') == std::string::npos ? "sentence-transformers/" + name : name);
  }
  return Value::Map{{"name", "dialog"},
                    {"detect", topics},
                    {"action", "block"},
                    {"message", replies},
                    {"last_turn_only", true}};
}

}  // namespace assay::guard
