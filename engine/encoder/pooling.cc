#include "engine/encoder/pooling.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/field.h"
#include "base/text.h"

namespace assay {
namespace {

// Older files have a flag for each pool, and newer ones name them.
std::vector<Pool> read_pools(const Field& config) {
  std::vector<Pool> pools;
  if (const auto named = config.find("pooling_mode")) {
    for (const Field& name : named->one_or_many()) {
      pools.push_back(static_cast<Pool>(
          name.one_of({"cls", "max", "mean", "mean_sqrt_len_tokens", "weightedmean", "lasttoken"})));
    }
  } else {
    const std::array<std::string, 6> flags = {
        "cls_token", "max_tokens", "mean_tokens", "mean_sqrt_len_tokens", "weightedmean_tokens", "lasttoken"};
    for (size_t i = 0; i < flags.size(); ++i) {
      if (config.boolean_or("pooling_mode_" + flags[i], false)) pools.push_back(static_cast<Pool>(i));
    }
  }
  if (pools.empty()) throw config.error("no pooling is chosen", R"(Add "pooling_mode": "mean".)");
  return pools;
}

// One dimension, over the tokens.
double pool_of(Pool kind, const std::vector<float>& values) {
  const auto count = static_cast<double>(values.size());
  double sum = 0;
  for (size_t i = 0; i < values.size(); ++i)
    sum += values[i] * static_cast<double>(kind == Pool::weighted_mean ? i + 1 : 1);
  switch (kind) {
    case Pool::first: return values.front();
    case Pool::max: return std::ranges::max(values);
    case Pool::mean: return sum / count;
    case Pool::mean_by_root: return sum / std::sqrt(count);
    case Pool::weighted_mean: return sum / (count * (count + 1) / 2);
    case Pool::last: break;
  }
  return values.back();
}

}  // namespace

Pooling read_pooling(const ModelFiles& files) {
  Pooling pooling;
  if (!files.find("modules.json")) return pooling;
  const auto read = [&](const std::string& name) {
    return read_json_file(files.require(pooling.files.emplace_back(name)));
  };
  for (const Field& module : read("modules.json").items()) {
    const std::string type = module.at("type").text();
    if (type.ends_with(".Pooling")) {
      pooling.pools = read_pools(read(module.at("path").text() + "/config.json"));
    } else if (!type.ends_with(".Transformer") && !type.ends_with(".Normalize")) {
      throw module.error("the module " + excerpt(type) + " is not supported",
                         "Use a model whose modules are a Transformer, a Pooling and at most a Normalize.");
    }
  }
  if (!files.find("sentence_bert_config.json")) return pooling;
  const Field config = read("sentence_bert_config.json");
  if (const auto most = config.find("max_seq_length")) pooling.window = most->integer_from(1);
  pooling.lowers = config.boolean_or("do_lower_case", false);
  return pooling;
}

std::vector<float> pool(const Pooling& pooling, std::span<const float> states, size_t width) {
  std::vector<float> pooled;
  std::vector<float> column(states.size() / width);
  double squares = 0;
  for (const Pool kind : pooling.pools) {
    for (size_t i = 0; i < width; ++i) {
      for (size_t token = 0; token < column.size(); ++token) column[token] = states[token * width + i];
      const double value = pool_of(kind, column);
      squares += value * value;
      pooled.push_back(static_cast<float>(value));
    }
  }
  const double length = std::max(std::sqrt(squares), 1e-12);
  for (float& value : pooled) value = static_cast<float>(value / length);
  return pooled;
}

}  // namespace assay
