#include <fmt/core.h>

#include "base/files.h"
#include "base/json.h"
#include "base/log.h"
#include "engine/schedule/page_table.h"
#include "harness/cli/commands.h"
#include "harness/run/provenance.h"
#include "harness/run/runner.h"
#include "metrics/percentile.h"

namespace assay {
namespace {

Value::Map figures_of(const Load& load, const std::vector<RequestTiming>& timings) {
  std::vector<double> to_first;
  std::vector<double> per_token;
  double seconds = 0;
  for (const RequestTiming& timing : timings) {
    to_first.push_back(1000 * (timing.first_token - timing.sent));
    if (load.output_tokens > 1)
      per_token.push_back(1000 * (timing.last_token - timing.first_token) /
                          static_cast<double>(load.output_tokens - 1));
    seconds = std::max(seconds, timing.last_token);
  }
  Value::Map figures;
  for (const auto& [name, values] : {std::pair("ttft", &to_first), {"tpot", &per_token}}) {
    for (const int percent : {50, 95, 99}) {
      figures.emplace_back(fmt::format("{}_p{}_ms", name, percent),
                           values->empty() ? Value() : percentile(*values, percent));
    }
  }
  figures.emplace_back("prompt_tokens_per_s",
                       static_cast<double>(load.requests * load.prompt_tokens) / seconds);
  figures.emplace_back("output_tokens_per_s",
                       static_cast<double>(load.requests * load.output_tokens) / seconds);
  return figures;
}

Value point_of(const Load& load, const Value::Map& figures, const std::vector<RequestTiming>& timings) {
  Value::Map point = {{"prompt_tokens", load.prompt_tokens},
                      {"output_tokens", load.output_tokens},
                      {"requests", load.requests},
                      {"concurrency", load.concurrency}};
  point.insert(point.end(), figures.begin(), figures.end());
  Value::List each;
  for (const auto& [sent, first, last] : timings)
    each.emplace_back(Value::Map{{"sent_s", sent}, {"first_token_s", first}, {"last_token_s", last}});
  point.emplace_back("timings", std::move(each));
  return point;
}

}  // namespace

void bench_command(const RunOptions& options) {
  const Load& load = options.load;
  EngineOptions engine = options.engine;
  // Room for every stream, so that none is timed while it waits for the cache.
  if (!engine.cache_tokens)
    engine.cache_tokens = load.concurrency * PageTable::slots_for(load.prompt_tokens + load.output_tokens);
  const std::unique_ptr<LanguageModel> model = open_model({.model = options.model, .engine = engine});
  const ModelIdentity identity = model->identity();
  if (options.out) make_folders(*options.out);

  const std::vector<RequestTiming> timings = apply_load(load, *model, identity.vocabulary);
  const Value::Map figures = figures_of(load, timings);
  for (const auto& [name, value] : figures) {
    if (!value.is_null()) fmt::print("{:<20}{:>12.2f}\n", name, value.number());
  }

  Value::Map bench = describe_setting(identity, engine_settings(engine, identity));
  bench.emplace_back("points", Value::List{point_of(load, figures, timings)});
  const std::filesystem::path path =
      (options.out ? *options.out : new_run_folder(identity.name)) / "bench.json";
  write_file_atomically(path, to_json(bench, 2) + "\n");
  log_info("The timings are in " + path.string());
}

}  // namespace assay
