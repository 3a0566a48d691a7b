#include "tests/engine/formats/recorded_checkpoints.h"

#include "base/files.h"
#include "engine/fidelity/side_by_side.h"

namespace assay::testing {
namespace {

namespace fs = std::filesystem;

fs::path recorded_path(const std::string& name) {
  return source_path("tests/engine/formats/checkpoints/" + name);
}

}  // namespace

RecordedCheckpoint::RecordedCheckpoint(const std::string& name)
    : name_(name), recorded_(read_json_file(recorded_path("expected.json"))) {
  model = copy_of(name);
  if (!name.starts_with("lora")) return;
  adapter = model;
  model = name == "lora_gpt2" ? TinyModel("gpt2").write(folder_ / "gpt2") : copy_of("original");
}

void RecordedCheckpoint::edit(const std::string& file, const std::string& text,
                              const std::string& replacement) const {
  const fs::path path = file.empty() ? folder_ / name_ : folder_ / name_ / file;
  std::string content = read_file(path);
  ASSERT_NE(content.find(text), std::string::npos) << text;
  write_file_atomically(path, content.replace(content.find(text), text.size(), replacement));
}

std::unique_ptr<LanguageModel> RecordedCheckpoint::open(EngineOptions options) const {
  options.adapter = adapter;
  return open_builtin_model(model, options);
}

Loglikelihoods RecordedCheckpoint::loglikelihoods(const EngineOptions& options) const {
  std::vector<ScoreRequest> requests;
  for (const Field& pair : recorded_.at("pairs").items())
    requests.push_back({.context = pair.items()[0].text(), .continuations = {pair.items()[1].text()}});
  Loglikelihoods scores(1);
  for (const ScoreResult& result : score_all(*open(options), requests))
    scores[0].push_back(result.loglikelihoods.at(0));
  return scores;
}

Loglikelihoods RecordedCheckpoint::peer_loglikelihoods() const {
  Loglikelihoods scores(1);
  for (const Field& score : recorded_.at(name_).at("loglikelihoods").items())
    scores[0].push_back(score.number());
  return scores;
}

double RecordedCheckpoint::mean_kl(const EngineOptions& options) const {
  SideBySide models({copy_of("original"), {.device = DeviceKind::cpu}}, {model, options},
                    source_path("examples/prose.txt"), recorded_.at("windows").integer());
  double sum = 0;
  double count = 0;
  for (const Window& window : models.text().windows) {
    for (const Divergence& position : models.compare(window)) {
      sum += position.kl;
      ++count;
    }
  }
  return sum / count;
}

double RecordedCheckpoint::peer_mean_kl() const { return recorded_.at(name_).at("kl").number(); }

std::string RecordedCheckpoint::copy_of(const std::string& name) const {
  fs::copy(recorded_path(name), folder_ / name,
           fs::copy_options::recursive | fs::copy_options::skip_existing);
  if (name.ends_with(".gguf") || name.starts_with("lora")) return folder_ / name;
  for (const auto& [file, content] : TinyModel().files()) {
    if (file.starts_with("tokenizer")) write_file_atomically(folder_ / name / file, content);
  }
  return folder_ / name;
}

}  // namespace assay::testing
