#include "harness/drift/measure.h"

#include <algorithm>

#include "base/files.h"
#include "base/json.h"
#include "base/machine.h"
#include "base/text.h"
#include "base/thread_pool.h"
#include "engine/encoder/builtin_encoder.h"
#include "guardrails/detectors/cues/detectors.h"
#include "guardrails/detectors/terms.h"
#include "guardrails/detectors/words.h"
#include "harness/drift/traffic_log.h"

namespace assay {
namespace {

// Of each log. More would show no topic that matters, and an encoder takes far longer over each.
constexpr size_t kMostPrompts = 10'000;
constexpr size_t kMostEmbeddedPrompts = 2'000;
// A long document's topic shows in its start, and what is asked about it at either end.
constexpr size_t kBytesAtEachEnd = 1'000;

double words_in(const std::string& text) { return static_cast<double>(guard::words_of(text).size()); }

LoggedPrompt prompt_of(const std::string& whole) {
  LoggedPrompt prompt{whole};
  if (whole.size() > 2 * kBytesAtEachEnd)
    prompt.text =
        mend_utf8(whole.substr(0, kBytesAtEachEnd) + " " + whole.substr(whole.size() - kBytesAtEachEnd));
  prompt.words = guard::terms_of(prompt.text).words;
  std::erase_if(prompt.words, [](const std::string& word) { return word.size() < 2; });
  return prompt;
}

// Evenly spaced, if there are too many.
std::vector<LoggedPrompt> sample_prompts(const std::vector<LoggedExchange>& exchanges, Encoder* encoder) {
  std::vector<const std::string*> all;
  for (const LoggedExchange& exchange : exchanges) {
    if (exchange.prompt) all.push_back(&*exchange.prompt);
  }
  std::vector<LoggedPrompt> prompts(
      std::min(all.size(), encoder != nullptr ? kMostEmbeddedPrompts : kMostPrompts));
  for (size_t i = 0; i < prompts.size(); ++i) prompts[i] = prompt_of(*all[i * all.size() / prompts.size()]);
  if (encoder == nullptr || prompts.empty()) return prompts;
  std::vector<std::string_view> texts(prompts.size());
  std::ranges::transform(prompts, texts.begin(), &LoggedPrompt::text);
  for (size_t i = 0; EncodedText & embedded : encoder->embed(texts))
    prompts[i++].embedding = std::move(embedded.front().values);
  return prompts;
}

LogSample sample_of(const Table& log, std::vector<LoggedExchange> exchanges, bool shows_blocks,
                    Encoder* encoder, ThreadPool& pool) {
  using enum DriftFigure;
  pool.for_each(exchanges.size(), [&](size_t i, size_t /*worker*/) {
    auto& [prompt, reply, is_refusal, is_blocked] = exchanges[i];
    if (reply && !is_refusal) is_refusal = guard::is_refusal(*reply);
  });
  LogSample sample{log.file, log.sha256, exchanges.size(), {}, sample_prompts(exchanges, encoder)};
  for (const auto& [prompt, reply, is_refusal, is_blocked] : exchanges) {
    if (prompt) sample.of(prompt_length).push_back(words_in(*prompt));
    if (shows_blocks) sample.of(block_rate).push_back(is_blocked == true ? 1 : 0);
    // What stands in a blocked reply's place is the rail's own message.
    if (is_blocked == true) continue;
    if (reply) sample.of(reply_length).push_back(words_in(*reply));
    if (is_refusal) sample.of(refusal_rate).push_back(*is_refusal ? 1 : 0);
  }
  return sample;
}

}  // namespace

LogDrift measure_drift(const RunOptions& options) {
  OfBothLogs<Table> logs;
  OfBothLogs<std::vector<LoggedExchange>> exchanges;
  // A log may mark only the requests that were blocked, and have had none.
  bool shows_blocks = false;
  for (size_t i = 0; const std::string& file : {options.drift.baseline, options.drift.candidate}) {
    logs[i] = read_log_table(file);
    exchanges[i] = read_exchanges(logs[i]);
    logs[i].rows = {};
    shows_blocks |=
        std::ranges::any_of(exchanges[i++], [](const auto& own) { return own.is_blocked.has_value(); });
  }
  const std::unique_ptr<Encoder> encoder =
      options.guard.encoder.empty() ? nullptr : open_encoder(options.guard.encoder, options.engine);
  ThreadPool pool(options.engine.threads.value_or(usable_cores()));
  OfBothLogs<LogSample> samples;
  for (size_t i = 0; i < samples.size(); ++i)
    samples[i] = sample_of(logs[i], std::move(exchanges[i]), shows_blocks, encoder.get(), pool);
  LogDrift drift = find_drift(std::move(samples), options.drift.false_alarms);
  if (options.no_text) remove_text(drift);
  return drift;
}

void write_drift(const LogDrift& drift, const std::filesystem::path& folder) {
  write_file_atomically(folder / "drift.json", to_json(to_value(drift), 2) + "\n");
}

}  // namespace assay
