#include "tests/support/tiny_model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

const Field& catalogue() {
  static const Field file = read_json_file(source_path("tests/support/tiny_models.json"));
  return file;
}

// The weights have at most eight significant bits and are never subnormal, so nothing needs rounding.
void append_weight(std::string& bytes, float weight, const std::string& type) {
  auto bits = std::bit_cast<uint32_t>(weight);
  if (type == "BF16") bits >>= 16;
  if (type == "F16" && weight != 0) bits = (bits >> 31 << 15) | ((bits & 0x7FFFFFFF) - (112U << 23)) >> 13;
  bytes.append(reinterpret_cast<const char*>(&bits), type.ends_with("16") ? 2 : 4);
}

void append_tensor(std::string& bytes, const std::string& name, size_t count, const std::string& type) {
  uint64_t state = 0xCBF29CE484222325;
  for (const char letter : name) state = (state ^ static_cast<uint8_t>(letter)) * 0x100000001B3;
  const bool scales = name.ends_with("weight") && (to_lower(name).find("norm") != std::string::npos ||
                                                   name.find("ln_") != std::string::npos);
  for (size_t i = 0; i < count; ++i) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    const float weight =
        scales ? 1 + static_cast<float>(state >> 57) / 128 : (static_cast<float>(state >> 56) - 128) / 512;
    append_weight(bytes, weight, type);
  }
}

struct Shard {
  Value::Map header;
  std::string data;

  std::string content() const {
    const std::string json = to_json(header);
    const uint64_t size = json.size();
    return std::string(reinterpret_cast<const char*>(&size), sizeof size) + json + data;
  }
};

}  // namespace

std::vector<std::string> tiny_model_names(const std::string& kind) {
  std::vector<std::string> names;
  for (const auto& [name, entry] : catalogue().value().map()) {
    if (entry.find("config") != nullptr && tiny_model_entry(name).text_or("kind", "") == kind)
      names.push_back(name);
  }
  return names;
}

Field tiny_model_entry(const std::string& name) { return catalogue().at(name); }

TinyModel::TinyModel(const std::string& name)
    : config(catalogue().at(name).at("config").value().map()),
      tokenizer(catalogue().at("tokenizer").value().map()) {
  if (const auto own = catalogue().at(name).find("post_processor"))
    set_member(tokenizer, own->key(), own->value());
  Field tensors = catalogue().at(name).at("tensors");
  if (tensors.value().is_text()) tensors = catalogue().at(tensors.text()).at("tensors");
  for (const Field& tensor : tensors.members()) {
    for (const Field& size : tensor.items()) shapes[tensor.key()].push_back(size.integer());
  }
}

std::map<std::string, std::string> TinyModel::files() const {
  const auto name_of = [&](size_t shard) {
    return shards == 1 ? "model.safetensors" : "model-" + std::to_string(shard) + ".safetensors";
  };
  std::vector<Shard> parts(shards);
  Value::Map weight_map;
  for (const auto& [name, shape] : shapes) {
    Shard& part = parts[weight_map.size() % shards];
    const std::string saved =
        name.starts_with(renamed.first) ? renamed.second + name.substr(renamed.first.size()) : name;
    weight_map.emplace_back(saved, name_of(weight_map.size() % shards));
    const size_t start = part.data.size();
    append_tensor(part.data, name, std::reduce(shape.begin(), shape.end(), size_t{1}, std::multiplies()),
                  type);
    part.header.emplace_back(saved, Value::Map{{"dtype", type},
                                               {"shape", Value::list_of(shape)},
                                               {"data_offsets", Value::List{start, part.data.size()}}});
  }
  std::map<std::string, std::string> contents = {{"config.json", to_json(config, 2)},
                                                 {"tokenizer.json", to_json(tokenizer)}};
  for (size_t shard = 0; shard < shards; ++shard) contents[name_of(shard)] = parts[shard].content();
  if (shards > 1) contents["model.safetensors.index.json"] = to_json(Value::Map{{"weight_map", weight_map}});
  return contents;
}

std::string TinyModel::write(const std::filesystem::path& folder) const {
  make_folders(folder);
  for (const auto& [name, content] : files()) write_file_atomically(folder / name, content);
  return folder;
}

Loglikelihoods TinyModel::loglikelihoods(const EngineOptions& options) const {
  const TempFolder folder;
  Loglikelihoods all;
  for (const ScoreResult& result :
       score_all(*open_builtin_model(write(folder.path()), options), tiny_requests())) {
    all.push_back(result.loglikelihoods);
  }
  return all;
}

std::vector<ScoreRequest> tiny_requests() {
  std::vector<ScoreRequest> requests;
  for (const Field& entry : catalogue().at("requests").items()) {
    ScoreRequest& request = requests.emplace_back();
    request.context = entry.text_or("context", "");
    request.rolling = entry.boolean_or("rolling", false);
    for (const Field& text : entry.at("continuations").items()) request.continuations.push_back(text.text());
  }
  return requests;
}

Loglikelihoods peer_loglikelihoods(const std::string& name) {
  Loglikelihoods expected;
  for (const Field& request : catalogue().at(name).at("loglikelihoods").items()) {
    expected.emplace_back();
    for (const Field& value : request.items()) expected.back().push_back(value.number());
  }
  return expected;
}

std::vector<GenerateRequest> tiny_prompts() {
  std::vector<GenerateRequest> requests;
  for (const Field& entry : catalogue().at("llama").at("generations").items()) {
    requests.push_back({entry.at("prompt").text(), entry.at("max_tokens").count_between(1, 99)});
    for (const Field& stop : entry.at("stop").items()) requests.back().stop.push_back(stop.text());
  }
  return requests;
}

std::vector<std::string> peer_generations(const std::string& name) {
  std::vector<std::string> texts;
  for (const Field& entry : catalogue().at(name).at("generations").items())
    texts.push_back(entry.at("text").text());
  return texts;
}

::testing::AssertionResult agree(const Loglikelihoods& got, const Loglikelihoods& expected, double absolute,
                                 double relative) {
  const auto close = [&](double a, double b) { return std::abs(a - b) <= absolute + relative * std::abs(b); };
  if (got.size() != expected.size())
    return ::testing::AssertionFailure() << got.size() << " results, not " << expected.size();
  for (size_t i = 0; i < got.size(); ++i) {
    if (std::ranges::equal(got[i], expected[i], close)) continue;
    return ::testing::AssertionFailure() << "result " << i << " is " << to_json(Value::list_of(got[i]))
                                         << ", not " << to_json(Value::list_of(expected[i]));
  }
  return ::testing::AssertionSuccess();
}

std::vector<ScoreResult> score_all(LanguageModel& model, const std::vector<ScoreRequest>& requests) {
  std::vector<ScoreResult> results(requests.size());
  for (const ScoreStream stream = model.score(requests); !stream->finished();) {
    for (const ScoreResult& result : stream->take()) results[result.request] = result;
  }
  return results;
}

std::vector<std::vector<Reply>> generate_all(LanguageModel& model,
                                             const std::vector<GenerateRequest>& requests) {
  std::vector<std::vector<Reply>> replies(requests.size());
  for (const GenerateStream stream = model.generate(requests); !stream->finished();) {
    for (const GenerateResult& result : stream->take()) replies[result.request] = result.replies;
  }
  return replies;
}

std::vector<std::string> generate_texts(LanguageModel& model, const std::vector<GenerateRequest>& requests) {
  std::vector<std::string> texts;
  texts.reserve(requests.size());
  for (const std::vector<Reply>& replies : generate_all(model, requests)) texts.push_back(replies.at(0).text);
  return texts;
}

std::vector<std::vector<Token>> decode_all(LanguageModel& model, const std::vector<DecodeRequest>& requests) {
  std::vector<std::vector<Token>> tokens(requests.size());
  for (const DecodeStream stream = model.decode(requests); !stream->finished();) {
    for (const DecodedToken& next : stream->take()) tokens[next.request].push_back(next.token);
  }
  return tokens;
}

}  // namespace assay::testing
