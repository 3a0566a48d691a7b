#include "reports/load/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace assay {
namespace {

constexpr int kMostConcurrency = 1024;
constexpr int kMostRequests = 10'000'000;
constexpr int kMostTokens = 100'000'000;
// With fewer, a queue has no time to grow, and any rate would seem to hold.
constexpr size_t kRequestsInSearch = 100;

std::vector<std::string> arrival_names() { return {"poisson", "constant"}; }

size_t tokens_in(const Field& field) { return field.count_between(1, kMostTokens); }
size_t concurrency_in(const Field& field) { return field.count_between(1, kMostConcurrency); }
double rate_in(const Field& field) { return field.number_between(0.001, 1'000'000); }
double limit_in(const Field& field) { return field.number_between(0.001, 86'400'000); }

template <class Read>
auto each_of(const Field& setting, const std::vector<Field>& values, Read read) {
  if (values.empty()) throw setting.error(setting.name() + " is an empty list", "Give at least one value.");
  std::vector<decltype(read(setting))> all;
  for (const Field& value : values) {
    const auto one = read(value);
    if (std::ranges::count(all, one) > 0)
      throw value.error(fmt::format("{} has {} twice", setting.name(), one), "Give each value once.");
    all.push_back(one);
  }
  return all;
}

// Each of the loads with each of the values, if there are any.
template <class Member, class T>
void multiply(std::vector<Load>& loads, Member Load::*member, const std::vector<T>& values) {
  if (values.empty()) return;
  std::vector<Load> product;
  for (const Load& load : loads) {
    for (const T& value : values) product.emplace_back(load).*member = value;
  }
  loads = std::move(product);
}

void check(const Load& load, const Place& place) {
  if (load.finds_rate && !load.slo.has_limits()) {
    throw bad_input(place, "find-rate has no limits to keep within",
                    "Add slo-ttft-ms, slo-tpot-ms or slo-e2e-ms.");
  }
  if (load.prompt_tokens > 0 && load.shared_prefix >= load.prompt_tokens) {
    throw bad_input(place,
                    fmt::format("a shared prefix of {} tokens leaves nothing of prompts of {}",
                                load.shared_prefix, load.prompt_tokens),
                    "Lower shared-prefix, or raise prompt-tokens, which counts it.");
  }
  if (load.prompts.empty() && (load.verbatim || !load.prompt_column.empty())) {
    throw bad_input(place, "verbatim and prompt-column are about a file of prompts, and there is none",
                    "Name it with prompts.");
  }
}

template <class T>
Value value_of(const std::optional<T>& given) {
  return given ? Value(*given) : Value();
}

Value unless_zero(size_t count) { return count == 0 ? Value() : Value(count); }
Value unless_empty(const std::string& text) { return text.empty() ? Value() : Value(text); }

}  // namespace

void LoadSettings::set(const Field& field, const std::vector<Field>& values) {
  Load& load = common_;
  const std::vector<std::pair<std::string, std::function<void()>>> setters = {
      {"prompt_tokens", [&] { prompt_tokens_ = each_of(field, values, tokens_in); }},
      {"output_tokens", [&] { output_tokens_ = each_of(field, values, tokens_in); }},
      {"requests", [&] { requests_ = field.count_between(1, kMostRequests); }},
      {"concurrency", [&] { concurrencies_ = each_of(field, values, concurrency_in); }},
      {"rate", [&] { rates_ = each_of(field, values, rate_in); }},
      {"arrivals", [&] { arrivals_ = static_cast<Arrivals>(field.keyword_among(arrival_names())); }},
      {"find_rate", [&] { load.finds_rate = field.boolean(); }},
      {"slo_ttft_ms", [&] { load.slo.ttft_ms = limit_in(field); }},
      {"slo_tpot_ms", [&] { load.slo.tpot_ms = limit_in(field); }},
      {"slo_e2e_ms", [&] { load.slo.e2e_ms = limit_in(field); }},
      {"slo_share", [&] { load.slo.share = field.number_between(0.01, 1); }},
      {"prompts", [&] { load.prompts = field.text(); }},
      {"prompt_column", [&] { load.prompt_column = field.text(); }},
      {"verbatim", [&] { load.verbatim = field.boolean(); }},
      {"shared_prefix", [&] { load.shared_prefix = field.count_between(0, kMostTokens); }},
      {"warmup", [&] { load.warmup = field.count_between(0, kMostRequests); }},
      {"seed", [&] { load.seed = field.count_between(0, INT32_MAX); }},
  };
  std::string key = field.key();
  std::ranges::replace(key, '-', '_');
  std::vector<std::string> keys;
  for (const auto& [name, set] : setters) {
    if (keys.emplace_back(name) != key) continue;
    if (field.value().is_null() || field.value() == Value(""))
      throw field.error(field.name() + " is empty", "Give it a value.");
    return set();
  }
  throw field.error("unknown key " + field.name(), suggest(key, keys));
}

std::vector<Load> LoadSettings::loads(const Place& place) const {
  Load load = common_;
  const bool has_rate = load.finds_rate || !rates_.empty();
  if (arrivals_ && !has_rate)
    throw bad_input(place, "arrivals are given, but no rate",
                    "Add rate or find-rate, or leave arrivals out.");
  if (load.finds_rate && rates_.size() > 1)
    throw bad_input(place, "find-rate is given a list of rates", "Give it one rate to start from, or none.");
  load.arrivals = arrivals_.value_or(load.arrivals);
  load.requests = requests_.value_or(load.finds_rate ? kRequestsInSearch : load.requests);
  if (has_rate) load.concurrency = 0;
  if (!load.prompts.empty()) load.prompt_tokens = 0;

  std::vector<Load> loads = {load};
  multiply(loads, &Load::prompt_tokens, prompt_tokens_);
  multiply(loads, &Load::output_tokens, output_tokens_);
  multiply(loads, &Load::concurrency, concurrencies_);
  multiply(loads, &Load::rate, rates_);
  for (const Load& one : loads) check(one, place);
  return loads;
}

std::vector<Load> read_loads(const Field& by_name) {
  std::vector<Load> loads;
  for (const Field& named : by_name.members()) {
    LoadSettings settings;
    for (const Field& setting : named.members()) settings.set(setting, setting.one_or_many());
    for (Load& load : settings.loads(named.place())) loads.emplace_back(std::move(load)).name = named.key();
  }
  return loads;
}

Value::Map to_value(const Load& load) {
  const Slo& slo = load.slo;
  return {
      {"name", unless_empty(load.name)},
      {"prompt_tokens", unless_zero(load.prompt_tokens)},
      {"output_tokens", load.output_tokens},
      {"requests", load.requests},
      {"concurrency", unless_zero(load.concurrency)},
      {"rate", value_of(load.rate)},
      {"arrivals",
       load.rate || load.finds_rate ? Value(arrival_names()[static_cast<size_t>(load.arrivals)]) : Value()},
      {"find_rate", load.finds_rate},
      {"slo_ttft_ms", value_of(slo.ttft_ms)},
      {"slo_tpot_ms", value_of(slo.tpot_ms)},
      {"slo_e2e_ms", value_of(slo.e2e_ms)},
      {"slo_share", slo.share},
      {"prompts", unless_empty(load.prompts)},
      {"prompt_column", unless_empty(load.prompt_column)},
      {"verbatim", load.verbatim},
      {"shared_prefix", load.shared_prefix},
      {"warmup", value_of(load.warmup)},
      {"seed", load.seed}};
}

Load load_in(const Field& point) {
  LoadSettings settings;
  for (const auto& [key, unused] : to_value(Load())) {
    const std::optional<Field> setting = point.find(key);
    if (setting && key != "name") settings.set(*setting, {*setting});
  }
  Load load = settings.loads(point.place()).front();
  load.name = point.text_or("name", "");
  return load;
}

std::string pace_of(const Load& load) {
  if (!load.rate && !load.finds_rate) return fmt::format("concurrency {}", load.concurrency);
  const std::string rate =
      load.finds_rate ? "the highest rate" : fmt::format("{:.4g} requests/s", load.rate.value());
  return load.concurrency == 0 ? rate : fmt::format("{}, at most {} at once", rate, load.concurrency);
}

}  // namespace assay
