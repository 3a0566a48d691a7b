#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/value.h"
#include "engine/api/decode.h"
#include "engine/api/generate.h"
#include "engine/api/result_stream.h"
#include "engine/api/score.h"

namespace assay {

// All that a model's results depend on, besides the requests and the build.
struct ModelIdentity {
  std::string name;
  std::string revision;
  std::string family;
  std::string server;  // its base URL, without any secret; empty for the built-in engine
  std::map<std::string, std::string> digests;  // SHA-256 by file name
  std::string device;
  std::string instruction_set;  // or the type of GPU
  std::string libraries;        // that compute for the device, and are not part of the program
  std::string precision;
  size_t tensor_parallel = 1;
  size_t window = 0;
  size_t vocabulary = 0;
  // How it is quantized beyond what the precision says, as flags with their values: {"kv_cache", "int8"}.
  Value::Map quantization;

  // For the record: these change no result.
  size_t replicas = 1;
  size_t batch_tokens = 0;
  size_t cache_tokens = 0;
  bool native_speed = true;    // if not, the device only imitates the precision, and its timings say nothing
  double bits_per_weight = 0;  // in the layers, scales included
  std::set<std::string> gpu_addresses;  // on the PCI bus

  // Of the policy that it runs behind, if any. The digest decides results.
  std::string guard;
  std::string guard_digest;
};

// Totals since the model was opened.
struct Work {
  int64_t tokens_requested = 0;  // what each continuation or sample on its own would feed the model
  int64_t tokens_planned = 0;    // what is left of that once prefixes are shared
  int64_t tokens_computed = 0;
  int64_t tokens_drafted = 0;   // by speculation
  int64_t tokens_accepted = 0;  // of those

  Work& operator+=(const Work& more) {
    tokens_requested += more.tokens_requested;
    tokens_planned += more.tokens_planned;
    tokens_computed += more.tokens_computed;
    tokens_drafted += more.tokens_drafted;
    tokens_accepted += more.tokens_accepted;
    return *this;
  }
};

using ScoreStream = std::shared_ptr<ResultStream<ScoreResult>>;
using GenerateStream = std::shared_ptr<ResultStream<GenerateResult>>;
using RatingStream = std::shared_ptr<ResultStream<RatedToken>>;
using DecodeStream = std::shared_ptr<ResultStream<DecodedToken>>;

// Any thread may call these at any time.
class LanguageModel {
 public:
  virtual ~LanguageModel() = default;

  // Checks every request, throwing before any work if one cannot be served, and then returns at once.
  // Requests submitted together are planned together. Dropping the stream cancels what is left of them.
  virtual ScoreStream score(const std::vector<ScoreRequest>& requests) = 0;
  virtual GenerateStream generate(const std::vector<GenerateRequest>& requests) = 0;
  virtual DecodeStream decode(const std::vector<DecodeRequest>& requests) = 0;

  // Each token from `first` on, in order. That is at least 1, and leaves at least one.
  virtual RatingStream rate(const std::vector<Token>& /*tokens*/, size_t /*first*/) {
    throw bad_input({"--model"}, "only the built-in engine rates single tokens",
                    "Give a Hugging Face id or a folder.");
  }

  // Empty if `score` works, as it does but for some servers.
  virtual std::string why_it_cannot_score() { return ""; }

  // May take a while the first time, as it digests the model's files.
  virtual ModelIdentity identity() const = 0;
  virtual Work work() const = 0;
};

}  // namespace assay
