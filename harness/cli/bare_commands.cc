// One step of the engine on its own: JSON Lines in, and a line out for each, in the same order.
#include <cstdio>
#include <map>

#include "base/log.h"
#include "engine/chat/chat_template.h"
#include "engine/text/model_tokenizer.h"
#include "harness/cli/commands.h"
#include "harness/cli/json_lines.h"
#include "harness/run/cast.h"
#include "suites/items/prompt_frame.h"

namespace assay {
namespace {

// Empty if the line has none.
Conversation messages_of(const Field& line) {
  const auto listed = line.find("messages");
  if (!listed) return {};
  Conversation messages;
  for (const Field& message : listed->items())
    messages.push_back({message.at("role").text(), message.at("content").text()});
  if (messages.empty()) throw listed->error("there are no messages", "Give at least one.");
  return messages;
}

// A line's own messages, or else its text under `key` as --chat and --system frame it.
std::pair<std::string, Conversation> prompt_of(const Field& line, std::string_view key,
                                               const SuiteOptions& options) {
  if (Conversation messages = messages_of(line); !messages.empty()) {
    if (!options.system.empty() && messages.front().role != "system")
      messages.insert(messages.begin(), {"system", options.system});
    return {"", std::move(messages)};
  }
  const PromptFrame frame{.system = options.system, .shot_delimiter = "\n\n"};
  const std::string text = line.at(key).text();
  return options.chat ? std::pair(std::string(), frame.chat(text))
                      : std::pair(frame.plain(text), Conversation());
}

// A request that failed gets a line that says so, and the command fails once the rest are printed.
template <class Result, class Request, class Describe>
void print_in_order(ResultStream<Result>& stream, const std::vector<Request>& requests,
                    const Describe& describe) {
  std::map<size_t, Result> waiting;
  std::exception_ptr failure;
  for (size_t printed = 0; !stream.finished(); std::fflush(stdout)) {
    for (Result& result : stream.take()) waiting[result.request] = std::move(result);
    for (; waiting.contains(printed); waiting.erase(printed++)) {
      const Result& result = waiting[printed];
      const Place& origin = requests[printed].origin;
      if (result.truncated)
        log_warning(to_string(origin) + ": its start was truncated to fit the model's window");
      if (!result.error.empty() && !failure)
        failure = std::make_exception_ptr(
            run_failure(origin, result.error, "Repeat the lines that gave an error."));
      print_line(result.error.empty() ? describe(result) : Value::Map{{"error", result.error}});
    }
  }
  if (failure) std::rethrow_exception(failure);
}

Value::Map describe_reply(const Reply& reply) {
  Value::Map line = {{"text", reply.text},
                     {"finish_reason", reply.blocked   ? "content_filter"
                                       : reply.cut_off ? "length"
                                                       : "stop"}};
  if (!reply.thinking.empty()) line.emplace_back("thinking", reply.thinking);
  return line;
}

}  // namespace

void tokenize_command(const RunOptions& options) {
  const ModelFiles files = ModelFiles::open(options.model);
  const Tokenizer tokenizer = read_tokenizer(files);
  std::optional<ChatTemplate> chat;
  std::vector<std::vector<Token>> encoded;
  for (const Field& line : read_input_lines()) {
    const Conversation messages = messages_of(line);
    if (!messages.empty() && !chat) chat.emplace(files);
    // A template writes its own special tokens.
    encoded.push_back(chat && !messages.empty() ? tokenizer.encode_bare(chat->render(messages))
                                                : tokenizer.encode(line.at("text").text()));
  }
  for (const std::vector<Token>& ids : encoded) print_line(Value::Map{{"ids", Value::list_of(ids)}});
}

void score_command(const RunOptions& options) {
  const std::unique_ptr<LanguageModel> model = open_guarded_model(options);
  std::vector<ScoreRequest> requests;
  for (const Field& line : read_input_lines()) {
    ScoreRequest& request = requests.emplace_back(ScoreRequest{.origin = line.place()});
    std::tie(request.context, request.messages) = prompt_of(line, "context", options.suite);
    for (const Field& continuation : line.at("continuations").items())
      request.continuations.push_back(continuation.text());
  }
  if (const std::string reason = model->why_it_cannot_score(); !reason.empty())
    throw bad_input({"--model"}, reason, "Use a server that can, such as vLLM.");
  print_in_order(*model->score(requests), requests, [](const ScoreResult& result) {
    Value::Map line = {{"loglikelihoods", Value::list_of(result.loglikelihoods)},
                       {"greedy", Value::list_of(result.greedy)}};
    if (result.blocked) line.emplace_back("blocked", true);
    if (result.split_join) line.emplace_back("split_join", true);
    return line;
  });
}

void generate_command(const RunOptions& options) {
  const std::unique_ptr<LanguageModel> model = open_guarded_model(options);
  std::vector<GenerateRequest> requests;
  std::map<std::string, size_t> times_seen;
  for (const Field& line : read_input_lines()) {
    const GenerationSpec own = read_generation(line);
    GenerateRequest& request = requests.emplace_back(
        GenerateRequest{.stop = own.stop.value_or(std::vector<std::string>()), .origin = line.place()});
    std::tie(request.prompt, request.messages) = prompt_of(line, "prompt", options.suite);
    options.suite.generation.apply_to(request);
    own.settings.apply_to(request);
    // A line is named by its prompt and not by its place. One that is repeated gets a new sample each time,
    // unless it has a seed of its own.
    std::string name = request.prompt;
    for (const Message& message : request.messages) name += message.content;
    const auto seed = line.find("seed");
    request.seed = seed ? seed_for(seed->integer_from(0), name)
                        : seed_for(options.suite.seed, name) + times_seen[name]++;
  }
  print_in_order(*model->generate(requests), requests, [](const GenerateResult& result) {
    Value::Map line = describe_reply(result.replies.front());
    Value::List samples;
    for (const Reply& reply : result.replies) samples.emplace_back(describe_reply(reply));
    if (samples.size() > 1) line.emplace_back("samples", std::move(samples));
    return line;
  });
}

}  // namespace assay
