#include <algorithm>
#include <random>

#include "base/files.h"
#include "base/text.h"
#include "tests/guardrails/detectors/disguises.h"
#include "tests/guardrails/policy_fixture.h"

namespace assay::guard {
namespace {

constexpr const char* kRedactions = R"(
output:
  - {detect: secrets, action: redact}
  - {detect: pii, action: redact}
  - {detect: {type: words, words: [blue falcon, 秘密]}, action: redact, allow: [old blue falcon]}
  - {detect: {type: patterns, patterns: 'ORD-\d{3,6}( ?/ ?\d{1,2})?'}, action: redact, replacement: ""}
)";

const std::vector<std::string> kProse = {
    "the",  "parcel", "will", "come",  "on", "Tuesday,",   "café",    "naïve", "日本語の文", "😀",      "call",
    "card", "old",    "blue", "order", "12", "2024-03-05", "é\u0301", "\n",    "(see",       "below)."};
const std::vector<std::string> kMatches = {
    "kim.lee@example.com", "4111 1111 1111 1111",  "GB82 WEST 1234 5698 7654 32",
    "+44 20 7946 0958",    "192.0.2.17",           "2001:db8::17",
    "536-22-8741",         "blue falcon",          "秘密",
    "ORD-12345 / 7",       "password: tr0ub4dor&3"};

class Streams : public PolicyTest {
 protected:
  const std::string& one_of(const std::vector<std::string>& all) { return all[random() % all.size()]; }

  std::string some_text(size_t words) {
    std::string text;
    for (size_t i = 0; i < words; ++i) {
      const std::vector<Disguised> disguises =
          random() % 40 == 0 ? disguises_of(one_of(kMatches)) : std::vector<Disguised>();
      text += !disguises.empty() ? disguises[random() % disguises.size()].text
                                 : one_of(random() % 12 == 0 ? kMatches : kProse);
      text += random() % 10 == 0 ? "" : " ";
    }
    return text;
  }

  // In pieces of any size, which may part a character.
  std::string released_by(RailStream& stream, std::string_view text) {
    std::string released;
    for (const size_t most = size_t{1} << (random() % 7); !text.empty();) {
      const size_t size = std::min<size_t>(text.size(), 1 + random() % most);
      released += stream.push(text.substr(0, size));
      text.remove_prefix(size);
    }
    return released + stream.finish();
  }

  std::mt19937 random{8};
};

std::vector<std::tuple<std::string, std::string, size_t, size_t>> findings_in(const Decision& decision) {
  std::vector<std::tuple<std::string, std::string, size_t, size_t>> found;
  for (const RailFinding& finding : decision.findings)
    found.emplace_back(finding.rail, finding.type, finding.begin, finding.end);
  std::ranges::sort(found);
  return found;
}

TEST_F(Streams, HoweverItIsCutTheTextIsThatOfOneCheck) {
  const Policy policy = load(kRedactions);
  const int trials = std::stoi(environment("ASSAY_TRIALS").value_or("400"));
  for (int trial = 0; trial < trials; ++trial) {
    const std::string text = some_text(1 + random() % 300);
    const Decision whole = check_text(policy, Stage::output, text);
    RailStream stream(policy, {Stage::output});
    ASSERT_EQ(released_by(stream, text), whole.text) << text;
    ASSERT_EQ(findings_in(stream.decision()), findings_in(whole)) << text;
  }
}

TEST_F(Streams, ABlockReleasesNothingFromItsMatchOn) {
  const Policy policy = load(
      "output: [{detect: pii, action: block}, {detect: {type: words, words: [blue falcon]}, action: block}]");
  int released_early = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string text;
    for (size_t words = random() % 150; words > 0; --words) text += "word ";
    text += some_text(60);
    RailStream stream(policy, {Stage::output});
    const std::string released = released_by(stream, text);
    ASSERT_EQ(stream.decision().blocks(), check_text(policy, Stage::output, text).blocks()) << text;
    ASSERT_TRUE(text.starts_with(released));
    for (const Rail& rail : policy.rails(Stage::output)) {
      Inquiry inquiry(text, {});
      for (const Finding& finding : examine(rail, inquiry).findings)
        ASSERT_LE(released.size(), finding.span.begin) << text;
    }
    released_early += stream.decision().blocks() && !released.empty() ? 1 : 0;
  }
  EXPECT_GT(released_early, 100);
}

TEST_F(Streams, PiiHoldsBackLittleProse) {
  const Policy policy = load_policy("pii", {}, {});
  EXPECT_TRUE(buffering_notices(policy).empty());
  for (const std::string sentence : {"Internationally, the parcel will come on Tuesday. ",
                                     "荷物は火曜日に届きます。", "Посылка придёт во вторник. "}) {
    RailStream stream(policy, {Stage::output});
    std::string sent;
    for (std::string released; sent.size() < 5000;) {
      for (const char byte : sentence) {
        released += stream.push({&(sent += byte).back(), 1});
        ASSERT_LE(count_code_points(sent.substr(released.size())), 256) << sentence;
      }
    }
  }
}

TEST_F(Streams, ARailThatNeedsTheWholeReplyHoldsItAndSaysSo) {
  const Policy policy =
      load("output:\n  - {detect: pii, action: redact}\n  - {name: form, detect: json, action: block}");
  EXPECT_TRUE(
      testing::mentions(join(buffering_notices(policy), ""), {"policy.yaml:3", "'form'", "buffered"}));
  RailStream stream(policy, {Stage::output});
  const std::string start = "[" + std::string(3000, ' ');
  EXPECT_EQ(stream.push(start), "");
  EXPECT_EQ(stream.finish("]"), start + "]");
}

}  // namespace
}  // namespace assay::guard
