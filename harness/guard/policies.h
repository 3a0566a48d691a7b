#pragma once

#include <functional>
#include <memory>

#include "guardrails/audit.h"
#include "harness/run/run_options.h"

namespace assay {

using ModelSupply = std::function<std::shared_ptr<LanguageModel>()>;

// Loads a policy and the models of its detectors. A judge that names no model is --judge, or else the guarded
// one.
std::shared_ptr<const guard::Policy> open_policy(const std::string& name, const Place& origin,
                                                 const RunOptions& options,
                                                 const ModelSupply& guarded = nullptr);

// Null without --audit.
std::unique_ptr<guard::AuditLog> open_audit_log(const GuardOptions& options);

}  // namespace assay
