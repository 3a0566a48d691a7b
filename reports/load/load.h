#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/field.h"

namespace assay {

// A request is good if it succeeds within every limit that is set.
struct Slo {
  std::optional<double> ttft_ms;
  std::optional<double> tpot_ms;
  std::optional<double> e2e_ms;
  double share = 0.99;  // of the requests, which must be good for a load to meet it

  bool has_limits() const { return ttft_ms || tpot_ms || e2e_ms; }
  bool operator==(const Slo&) const = default;
};

enum class Arrivals { poisson, constant };

// What is sent, and when.
struct Load {
  std::string name;            // the points of a curve have the same
  size_t prompt_tokens = 512;  // with `prompts`, where they are cut; 0 leaves them whole
  size_t output_tokens = 128;
  size_t requests = 8;

  // With no rate, this many callers each send a request as soon as their last has ended. With one, requests
  // fall due whatever has been answered, and any beyond this many wait; 0 then sets no limit.
  size_t concurrency = 1;
  std::optional<double> rate;  // requests a second
  Arrivals arrivals = Arrivals::poisson;
  bool finds_rate = false;  // it stands for a search for the highest rate that meets `slo`
  Slo slo;

  std::string prompts;  // a data file; if empty, they are made up
  std::string prompt_column;
  bool verbatim = false;     // the file's prompts keep any prefixes that they share
  size_t shared_prefix = 0;  // tokens that all prompts start with
  std::optional<size_t> warmup;
  uint32_t seed = 1234;

  bool operator==(const Load&) const = default;
};

// A load as flags or a file give it, where lists make a curve.
class LoadSettings {
 public:
  // Its key is spelt as the flag is, with - or _. `values` are its items, if it may be a list.
  void set(const Field& field, const std::vector<Field>& values);

  // One for each combination. Settings that contradict each other are refused at `place`.
  std::vector<Load> loads(const Place& place = {}) const;

  bool lists_concurrencies() const { return concurrencies_.size() > 1; }

 private:
  Load common_;
  std::optional<size_t> requests_;
  std::optional<Arrivals> arrivals_;
  std::vector<size_t> prompt_tokens_;
  std::vector<size_t> output_tokens_;
  std::vector<size_t> concurrencies_;
  std::vector<double> rates_;
};

// From a map of names to settings, such as `chat: {prompt_tokens: 512, rate: [1, 2]}`.
std::vector<Load> read_loads(const Field& by_name);

// Its members in a point of bench.json, and back.
Value::Map to_value(const Load& load);
Load load_in(const Field& point);

// "2 requests/s", "concurrency 4": what tells the points of a curve apart.
std::string pace_of(const Load& load);

}  // namespace assay
