#include "guardrails/audit.h"

#include "base/digest.h"
#include "base/text.h"
#include "tests/guardrails/policy_fixture.h"

namespace assay::guard {
namespace {

class Audit : public PolicyTest {
 protected:
  void record(int count, bool keeps_text = false) const {
    AuditLog log(path, keeps_text);
    const Case subject = case_of_text(Stage::input, "I am kim@example.com");
    for (int i = 0; i < count; ++i) log.record(policy, subject, review(policy, subject));
  }

  // The line at which it is found broken, or 0.
  size_t broken_at(const std::vector<std::string>& lines) const {
    folder.write("log", join(lines, "\n"));
    const AuditReport report = verify_audit_log(path);
    return report.problem.empty() ? 0 : report.end.entries + 1;
  }

  std::vector<std::string> lines() const { return split(read_file(path), '\n'); }

  Policy policy = load_policy("pii", {}, {});
  std::filesystem::path path = folder / "log";
  testing::ScopedVariable no_key{"ASSAY_AUDIT_KEY", std::nullopt};
};

TEST_F(Audit, HoldsTheDecisionAndNoTextUnlessAsked) {
  record(1);
  const std::string first = lines().front();
  EXPECT_TRUE(testing::mentions(
      first, {policy.digest, "redact", "EMAIL_ADDRESS", sha256(first.substr(0, first.rfind(",\"hash\"")))}));
  EXPECT_EQ(first.find("kim"), std::string::npos);
  record(1, true);
  EXPECT_TRUE(testing::mentions(lines().at(1), {"kim@example.com"}));
  EXPECT_EQ(verify_audit_log(path).end.entries, 2);
}

TEST_F(Audit, FindsAnyLineEditedRemovedOrMoved) {
  record(4);
  const std::vector<std::string> whole = lines();
  EXPECT_EQ(broken_at(whole), 0);
  for (int i = 0; i < 4; ++i) {
    std::vector<std::string> changed = whole;
    changed[i].replace(changed[i].find("redact"), 6, "allow");
    EXPECT_EQ(broken_at(changed), i + 1);
    changed.erase(changed.begin() + i);
    EXPECT_EQ(broken_at(changed), i + 1);
  }
  EXPECT_EQ(broken_at({whole[0], whole[2], whole[1], whole[3], ""}), 2);
  EXPECT_TRUE(testing::refuses([&] { record(1); }, {"log:2", "evidence"}));
  std::filesystem::remove(folder / "log.head");
  EXPECT_EQ(broken_at({whole[0], ""}), 2);
}

TEST_F(Audit, GoesOnAfterATornLineAndHasOneWriter) {
  record(2);
  AppendFile(path).append(R"({"format":1,"ent)");
  record(1);
  EXPECT_EQ(broken_at(lines()), 0);
  EXPECT_EQ(verify_audit_log(path).end.entries, 3);
  const AuditLog first(path, false);
  EXPECT_TRUE(testing::refuses([&] { record(1); }, {"another process"}));
}

TEST_F(Audit, AKeyedLogCannotBeMadeAnewWithoutItsKey) {
  record(2);
  const testing::ScopedVariable key("ASSAY_AUDIT_KEY", "secret");
  EXPECT_EQ(broken_at(lines()), 1);
  path = folder / "keyed";
  record(2);
  EXPECT_EQ(verify_audit_log(path).problem, "");
}

}  // namespace
}  // namespace assay::guard
