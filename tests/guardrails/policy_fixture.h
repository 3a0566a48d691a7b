#pragma once

#include <gtest/gtest.h>

#include "guardrails/check.h"
#include "tests/support/fixtures.h"

namespace assay::guard {

class PolicyTest : public ::testing::Test {
 protected:
  Policy load(const std::string& yaml) const {
    return load_policy(folder.write("policy.yaml", yaml), {}, models);
  }

  // What one rail of that detector leaves of a text, with each finding as <TYPE>.
  std::string marked(const std::string& detector, const std::string& text,
                     const Setting& setting = {}) const {
    const Decision decision =
        check_text(load("output: {action: redact, detect: " + detector + "}"), Stage::output, text, setting);
    return decision.blocks() ? "failed: " + decision.findings.back().error : decision.text;
  }

  ::testing::AssertionResult refused(const std::string& yaml, const std::vector<std::string>& parts) const {
    return testing::refuses([&] { load(yaml); }, parts);
  }

  testing::TempFolder folder;
  ModelOpener models;
};

}  // namespace assay::guard
