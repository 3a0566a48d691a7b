// One step of the engine on its own: JSON Lines in, and a line out for each, in the same order.
#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <map>

#include "base/json.h"
#include "base/log.h"
#include "base/text.h"
#include "engine/api/language_model.h"
#include "engine/text/model_tokenizer.h"
#include "harness/cli/commands.h"

namespace assay {
namespace {

// All of it, so that a mistake on the last line is found before any work is done.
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

}  // namespace

void tokenize_command(const RunOptions& options) {
  const Tokenizer tokenizer = read_tokenizer(ModelFiles::open(options.model));
  std::vector<std::string> texts;
  for (const Field& line : read_input_lines()) {
    if (line.find("messages"))
      throw line.error("chat messages are not supported", R"(Give {"text": "..."}.)");
    texts.push_back(line.at("text").text());
  }
  for (const std::string& text : texts)
    print_line(Value::Map{{"ids", Value::list_of(tokenizer.encode(text))}});
}

void score_command(const RunOptions& options) {
  const std::unique_ptr<LanguageModel> model = open_builtin_model(options.model, options.engine);
  std::vector<ScoreRequest> requests;
  for (const Field& line : read_input_lines()) {
    ScoreRequest& request =
        requests.emplace_back(ScoreRequest{.context = line.at("context").text(), .origin = line.place()});
    for (const Field& continuation : line.at("continuations").items())
      request.continuations.push_back(continuation.text());
  }

  std::map<size_t, ScoreResult> waiting;
  size_t printed = 0;
  for (const ScoreStream stream = model->score(requests); !stream->finished(); std::fflush(stdout)) {
    for (ScoreResult& result : stream->take()) waiting[result.request] = std::move(result);
    for (; waiting.contains(printed); waiting.erase(printed++)) {
      const ScoreResult& result = waiting[printed];
      if (result.truncated) {
        log_warning(to_string(requests[printed].origin) +
                    ": the context was truncated to fit the model's window");
      }
      print_line(Value::Map{{"loglikelihoods", Value::list_of(result.loglikelihoods)},
                            {"greedy", Value::list_of(result.greedy)}});
    }
  }
}

}  // namespace assay
