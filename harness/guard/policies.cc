#include "harness/guard/policies.h"

#include <map>

#include "engine/encoder/builtin_encoder.h"
#include "harness/gate/settings.h"
#include "harness/run/cast.h"

namespace assay {
namespace {

std::string model_named(const Field& name) {
  return found_from(std::filesystem::path(name.place().file).parent_path(), name);
}

// A model's own errors do not say which line of the policy asked for it.
template <class Open>
auto opened_for(const Field& asker, const Open& open) {
  try {
    return open();
  } catch (const Error& error) {
    throw Error(error.fault(), asker.place(), to_string(error.place()) + ": " + error.problem(),
                error.remedy());
  }
}

}  // namespace

std::shared_ptr<const guard::Policy> open_policy(const std::string& name, const Place& origin,
                                                 const RunOptions& options, const ModelSupply& guarded) {
  std::map<std::string, std::shared_ptr<Encoder>> encoders;
  const auto encoder = [&](const Field& model) {
    std::shared_ptr<Encoder>& known = encoders[model_named(model)];
    if (!known) known = opened_for(model, [&] { return open_encoder(model_named(model), options.engine); });
    return known;
  };
  std::map<std::pair<std::string, std::string>, std::shared_ptr<LanguageModel>> judges;
  const auto judge = [&](const Field& detector) {
    RunOptions own = options_of_judge(options);
    own.engine.keeps_shared_prefixes = true;
    if (const auto model = detector.find("model")) {
      own.model = model_named(*model);
      own.server.model_name = detector.text_or("model_name", "");
    }
    if (own.model.empty() && guarded) return guarded();
    if (own.model.empty())
      throw detector.error("this judge has no model", "Give it `model`, or add --judge.");
    std::shared_ptr<LanguageModel>& known = judges[{own.model, own.server.model_name}];
    if (!known) known = opened_for(detector, [&] { return open_model(own); });
    return known;
  };
  return std::make_shared<const guard::Policy>(guard::load_policy(name, origin, {encoder, judge}));
}

std::unique_ptr<guard::AuditLog> open_audit_log(const GuardOptions& options) {
  if (!options.audit.empty())
    return std::make_unique<guard::AuditLog>(options.audit, options.audit_keeps_text);
  if (options.audit_keeps_text)
    throw bad_input({"--audit-text"}, "there is no log to keep it in", "Add --audit FILE.");
  return nullptr;
}

}  // namespace assay
