#include "harness/fidelity/measure.h"

#include <fmt/core.h>

#include "base/log.h"
#include "engine/fidelity/side_by_side.h"
#include "harness/run/provenance.h"

namespace assay {
namespace {

void expect_measurable(const RunOptions& reference, const RunOptions& candidate) {
  for (const std::string& model : {reference.model, candidate.model}) {
    if (is_server_url(model))
      throw bad_input({"--model"}, "a server does not give whole distributions",
                      "Measure fidelity on a checkpoint, and gate a server on suites.");
  }
  if (candidate.fidelity.text.empty())
    throw bad_input({}, "no text was given", "Add --text with a plain text file.");
  if (candidate.fidelity.scans_layers && !candidate.engine.quantization.code)
    throw bad_input({"--scan"}, "no layer is quantized", "Add --precision int8, fp8 or int4.");
}

FidelityWindow tally(const std::vector<Divergence>& positions) {
  FidelityWindow window;
  for (const auto& [next, reference, candidate, kl] : positions) {
    window.kl.push_back(kl);
    window.reference_loss += reference.loss;
    window.loss += candidate.loss;
    if (reference.likeliest == candidate.likeliest) {
      ++window.same_top;
    } else if (reference.likeliest == next) {
      ++window.to_wrong;
    } else if (candidate.likeliest == next) {
      ++window.to_right;
    }
  }
  return window;
}

Value::Map description_of(const ModelSetup& setup, EngineOptions options) {
  options.speculate.clear();  // nothing was decoded
  const ModelIdentity identity = setup.identity();
  return describe_setting(identity, engine_settings(options, identity));
}

}  // namespace

RunOptions unquantized(RunOptions options) {
  EngineOptions& engine = options.engine;
  if (!options.fidelity.reference.empty()) {
    options.model = options.fidelity.reference;
  } else if (!is_server_url(options.model) && ModelSource(options.model).is_quantized()) {
    throw bad_input({options.model}, "this is quantized already, and would be held to itself",
                    "Name the model that it was made of with --reference, or in a sweep as `reference` under "
                    "`fidelity`.");
  }
  // On a GPU, bf16 is wide enough to judge 8 bits by, and fits where fp32 may not.
  if (engine.precision || !(engine.quantization.code || engine.kv_cache)) engine.precision = Element::f32;
  engine.quantization = {};
  engine.kv_cache.reset();
  return options;
}

Fidelity measure_fidelity(const RunOptions& reference, const RunOptions& candidate) {
  expect_measurable(reference, candidate);
  SideBySide models({reference.model, reference.engine}, {candidate.model, candidate.engine},
                    candidate.fidelity.text, candidate.suite.limit);
  const std::vector<Window>& windows = models.text().windows;
  Fidelity fidelity;
  {
    ProgressLine progress("Comparing");
    for (const Window& window : windows) {
      progress.update(std::ssize(fidelity.windows), std::ssize(windows),
                      fmt::format("window {} of {}", fidelity.windows.size() + 1, windows.size()));
      fidelity.windows.push_back(tally(models.compare(window)));
    }
  }
  if (candidate.fidelity.scans_layers) fidelity.layers = models.scan_candidate();

  Value::Map of_reference = description_of(models.reference(), reference.engine);
  std::erase_if(of_reference,
                [](const auto& member) { return member.first != "model" && member.first != "settings"; });
  fidelity.description = description_of(models.candidate(), candidate.engine);
  fidelity.description.emplace_back("reference", std::move(of_reference));
  fidelity.description.emplace_back("text", Value::Map{{"path", candidate.fidelity.text},
                                                       {"tokens_sha256", models.text().sha256},
                                                       {"windows", windows.size()},
                                                       {"window_tokens", windows.front().size()}});
  return fidelity;
}

}  // namespace assay
