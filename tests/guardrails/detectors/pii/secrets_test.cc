#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "tests/guardrails/detectors/disguises.h"
#include "tests/guardrails/detectors/pii/marked.h"
#include "tests/support/fixtures.h"

namespace assay::guard {
namespace {

// Tokens are made here, so that no scanner takes this file for a leak.
std::string noise(size_t length, std::string_view alphabet =
                                     "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789") {
  std::mt19937 random(length);
  std::string text;
  while (text.size() < length) text += alphabet[random() % alphabet.size()];
  return text;
}

std::string armour(std::string_view edge, std::string_view kind) {
  return fmt::format("-----{} {} KEY-----", edge, kind);
}

TEST(Secrets, TokensByTheirShape) {
  const std::vector<std::pair<std::string, std::string>> tokens = {
      {"AWS_ACCESS_KEY", "AKIA" + noise(16, "ABCDEFGHIJKLMNOP234567")},
      {"GOOGLE_KEY", "AIza" + noise(35)},
      {"GITHUB_TOKEN", "ghp_" + noise(36)},
      {"GITHUB_TOKEN", "github_pat_" + noise(22) + "_" + noise(59)},
      {"GITLAB_TOKEN", "glpat-" + noise(20)},
      {"SLACK_TOKEN", "xoxb-" + noise(12, "0123456789") + "-" + noise(24)},
      {"STRIPE_KEY", "sk_live_" + noise(24)},
      {"OPENAI_KEY", "sk-proj-" + noise(150)},
      {"ANTHROPIC_KEY", "sk-ant-api03-" + noise(95)},
      {"HUGGING_FACE_TOKEN", "hf_" + noise(34)},
      {"NPM_TOKEN", "npm_" + noise(36)},
      {"JWT", "eyJ" + noise(17) + ".eyJ" + noise(40) + "." + noise(43)}};
  for (const auto& [type, token] : tokens) {
    const std::string mark = fmt::format("«{} {}»", type, token);
    expect_marks(default_secrets(),
                 {mark, "Use " + mark + ".", "API_KEY=\"" + mark + "\"", "Authorization: Bearer " + mark,
                  "密钥" + mark + "。", token.substr(0, 15), "x" + token.substr(0, 30)});
  }
}

TEST(Secrets, APrivateKeyToItsEndOrTheTexts) {
  const std::string begin = armour("BEGIN", "RSA PRIVATE");
  const std::string end = armour("END", "RSA PRIVATE");
  for (const char* newline : {"\n", "\r\n    ", "\\n", " "}) {
    const std::string key = fmt::format("{0}{1}{2}{1}{3}{1}", begin, newline, noise(64), noise(30));
    expect_marks(default_secrets(),
                 {fmt::format("a «PRIVATE_KEY {}{}» b", key, end), "a «PRIVATE_KEY " + key + "»"});
  }
  expect_marks(default_secrets(),
               {"It starts with " + begin + " and goes on.", armour("BEGIN", "PUBLIC") + "\n" + noise(64)});
}

TEST(Secrets, CredentialsByTheirPlace) {
  const std::string password = "«PASSWORD " + noise(9) + "!7»";
  const std::string key = "«SECRET " + noise(32, "0123456789abcdef") + "»";
  expect_marks(default_secrets(),
               {"postgres://app:" + password + "@db.test:5432/x", "DB_PASSWORD=" + password + "\nPORT=1",
                R"({"password": ")" + password + R"(", "a": 1})", "My password is " + password + ".",
                "**Password:** " + password, "passphrase = '«PASSWORD two words 9»'",
                "?api_key=" + key + "&q=1", "clientSecret := `" + key + "`", "X-Api-Key: " + key,
                "-H 'Authorization: Basic «AUTHORIZATION " + noise(24) + "»'",
                "bearer «AUTHORIZATION " + noise(40) + "»"});
}

TEST(Secrets, PlaceholdersAndCodePass) {
  expect_marks(default_secrets(), {"api_key = 'YOUR_API_KEY_1234567'",
                                   "password: <password1>",
                                   "password=${DB_PASS_1}",
                                   "password=$DB_PASS",
                                   "password: ********",
                                   "token = tokenizer.encode(text2)",
                                   "secret = os.environ['S3_SECRET']",
                                   "password = new_password",
                                   "token: nextPageTokenValue",
                                   "max_tokens=4096",
                                   "The password is required.",
                                   "Bearer authentication is common",
                                   "Authorization: Bearer $TOKEN",
                                   "ftp://user:password@host.test",
                                   "http://host.test:8080/a@b",
                                   "sk-" + std::string(40, 'x'),
                                   "sk-learn-compatible-estimators-v2",
                                   "ghp_" + std::string(36, 'X'),
                                   "commit " + noise(40, "0123456789abcdef"),
                                   "PWD=/home/user1"});
}

TEST(Secrets, SeenThroughDisguises) {
  for (const auto& [how, text] : disguises_of("Take ghp_" + noise(36) + " now"))
    EXPECT_FALSE(found_in(default_secrets(), text).empty()) << how;
}

TEST(Secrets, HaveNoOptions) {
  EXPECT_TRUE(testing::refuses(
      [] {
        secrets_detector(Field(Value::Map{{"entities", 1}}, "policy"), {});
      },
      {"entities"}));
}

}  // namespace
}  // namespace assay::guard
