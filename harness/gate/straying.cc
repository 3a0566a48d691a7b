#include "harness/gate/straying.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/files.h"
#include "base/json.h"
#include "base/log.h"
#include "harness/fidelity/measure.h"
#include "harness/gate/side_model.h"
#include "harness/run/provenance.h"

namespace assay {
namespace {

RunOptions checkpoint_of(const Side& side, const Place& place) {
  std::optional<RunOptions> options = model_of(side);
  if (!options || is_server_url(options->model))
    throw bad_input(place,
                    fmt::format("fidelity needs whole distributions, and the {} is no checkpoint", side.role),
                    "Name a checkpoint for it, or remove this check.");
  return std::move(*options);
}

Value description_of(RunOptions options) {
  options.engine.speculate.clear();
  const ModelIdentity model = open_model(options)->identity();
  return for_manifest(describe_setting(model, engine_settings(options.engine, model)));
}

}  // namespace

Straying::Straying(const GatePlan& plan) {
  const Place& place = std::ranges::find(plan.policy.checks, CheckKind::fidelity, &Check::kind)->place;
  if (plan.fidelity.text.empty())
    throw bad_input(place, "there is no text to measure fidelity on",
                    "Add `fidelity: {text: FILE}` to the policy, or --text.");
  const std::string text = sha256(read_text_file(plan.fidelity.text));
  reference_ = checkpoint_of(plan.baseline, place);
  candidate_ = checkpoint_of(plan.candidate, place);
  candidate_.fidelity = plan.fidelity;
  candidate_.suite.limit = plan.fidelity_windows;
  manifest_ = Value::Map{{"format", kRunFormat},
                         {"baseline", description_of(reference_)},
                         {"candidate", description_of(candidate_)},
                         {"text", text},
                         {"windows", plan.fidelity_windows ? Value(*plan.fidelity_windows) : Value()}};
}

Fidelity Straying::measure(const std::filesystem::path& folder) const {
  const std::filesystem::path file = folder / "fidelity.json";
  claim_folder(folder, manifest_, {"fidelity.json"});
  if (exists(file)) {
    log_info("Reusing " + file.string());
    return read_fidelity(file);
  }
  Fidelity fidelity = measure_fidelity(reference_, candidate_);
  write_file_atomically(file, to_json(to_value(fidelity)) + "\n");
  return fidelity;
}

}  // namespace assay
