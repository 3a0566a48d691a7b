// Secrets that are known by their own shape.
#include <array>
#include <bit>
#include <cstdint>

#include "guardrails/detectors/pii/scanning.h"
#include "guardrails/detectors/pii/secrets.h"

namespace assay::guard::pii {
namespace {

struct TokenShape {
  std::string_view type;
  std::string_view prefix;
  size_t shortest;         // after the prefix
  std::string_view marks;  // that it may have besides letters and digits
};

// The first that fits is taken. Issuers lengthen their tokens, so none has a longest.
constexpr TokenShape kShapes[] = {
    {"AWS_ACCESS_KEY", "AKIA", 16, ""},
    {"AWS_ACCESS_KEY", "ASIA", 16, ""},
    {"GOOGLE_KEY", "AIza", 30, "-_"},
    {"GOOGLE_KEY", "GOCSPX-", 24, "-_"},
    {"GOOGLE_KEY", "ya29.", 30, "-_."},
    {"DIGITALOCEAN_TOKEN", "dop_v1_", 40, ""},
    {"GITHUB_TOKEN", "ghp_", 30, ""},
    {"GITHUB_TOKEN", "gho_", 30, ""},
    {"GITHUB_TOKEN", "ghu_", 30, ""},
    {"GITHUB_TOKEN", "ghs_", 30, ""},
    {"GITHUB_TOKEN", "ghr_", 30, ""},
    {"GITHUB_TOKEN", "github_pat_", 30, "_"},
    {"GITLAB_TOKEN", "glpat-", 20, "-_."},
    {"GITLAB_TOKEN", "glrt-", 20, "-_."},
    {"GITLAB_TOKEN", "gldt-", 20, "-_."},
    {"SLACK_TOKEN", "xoxb-", 20, "-"},
    {"SLACK_TOKEN", "xoxp-", 20, "-"},
    {"SLACK_TOKEN", "xoxa-", 20, "-"},
    {"SLACK_TOKEN", "xoxr-", 20, "-"},
    {"SLACK_TOKEN", "xoxs-", 20, "-"},
    {"SLACK_TOKEN", "xapp-", 20, "-"},
    {"SLACK_TOKEN", "hooks.slack.com/services/", 30, "/"},
    {"STRIPE_KEY", "sk_live_", 16, ""},
    {"STRIPE_KEY", "sk_test_", 16, ""},
    {"STRIPE_KEY", "rk_live_", 16, ""},
    {"STRIPE_KEY", "rk_test_", 16, ""},
    {"STRIPE_KEY", "whsec_", 24, ""},
    {"ANTHROPIC_KEY", "sk-ant-", 24, "-_"},
    {"OPENAI_KEY", "sk-", 20, "-_"},
    {"GROQ_KEY", "gsk_", 40, ""},
    {"HUGGING_FACE_TOKEN", "hf_", 30, ""},
    {"NPM_TOKEN", "npm_", 30, ""},
    {"PYPI_TOKEN", "pypi-AgE", 40, "-_"},
    {"DOCKER_TOKEN", "dckr_pat_", 24, "-_"},
    {"SENDGRID_KEY", "SG.", 60, "-_."},
    {"SHOPIFY_TOKEN", "shpat_", 32, ""},
    {"SHOPIFY_TOKEN", "shpss_", 32, ""},
    {"VAULT_TOKEN", "hvs.", 24, "-_"},
    {"PRIVATE_KEY", "AGE-SECRET-KEY-1", 50, ""},
    {"JWT", "eyJ", 24, "-_."},
};
static_assert(std::size(kShapes) <= 64);

// For each of a prefix's first two bytes, a bit for each shape that has it.
constexpr auto kShapesWith = [] {
  std::array<std::array<uint64_t, 256>, 2> masks{};
  for (size_t shape = 0; shape < std::size(kShapes); ++shape)
    for (size_t i = 0; i < masks.size(); ++i) masks[i][kShapes[shape].prefix[i]] |= uint64_t{1} << shape;
  return masks;
}();

bool is_token(const TokenShape& shape, std::string_view body) {
  if (body.size() < shape.shortest) return false;
  if (shape.type == "JWT") return std::ranges::count(body, '.') >= 2;
  if (shape.type == "AWS_ACCESS_KEY" &&
      (body.size() != shape.shortest || std::ranges::any_of(body, is_lower)))
    return false;
  const std::string small = lowered(body);
  for (const std::string_view filler : {"xxxxxxxx", "your-", "your_", "-here", "_here"})
    if (small.find(filler) != kNowhere) return false;
  // Words with dashes between them are a name: sk-learn-compatible-estimators.
  const bool has_marks = !std::ranges::all_of(body, is_alnum);
  size_t longest = 0;
  for (size_t at = 0; at < body.size(); ++at) {
    const size_t end = run_end(body, at, is_alnum);
    longest = std::max(longest, end - at);
    at = end;
  }
  return !has_marks || longest >= 16 || small != body || shape.type == "SLACK_TOKEN";
}

// Whether a key's body or its headers begin here, on a new line that may be escaped, quoted or indented.
bool starts_a_body(std::string_view text) {
  constexpr size_t kShortestLine = 16;
  const auto is_base64 = [](char byte) { return is_alnum(byte) || byte == '+' || byte == '/'; };
  size_t at = 0;
  while (at < text.size() && (!is_alnum(text[at]) || follows_escape(text, at + 1))) ++at;
  const std::string_view line = between(text, at, run_end(text, at, is_base64));
  return line.size() >= kShortestLine || line.starts_with("MII") ||
         is_among(line, {"Proc", "Version", "Comment"});
}

}  // namespace

void find_tokens(std::string_view text, std::vector<Finding>& findings) {
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    uint64_t shapes = kShapesWith[0][static_cast<unsigned char>(text[at])] &
                      kShapesWith[1][static_cast<unsigned char>(text[at + 1])];
    if (shapes == 0 || !starts_word(text, at)) continue;
    for (; shapes != 0; shapes &= shapes - 1) {
      const TokenShape& shape = kShapes[std::countr_zero(shapes)];
      if (!text.substr(at).starts_with(shape.prefix)) continue;
      const size_t body = at + shape.prefix.size();
      size_t end =
          run_end(text, body, [&](char byte) { return is_alnum(byte) || is_among(byte, shape.marks); });
      while (end > body && text[end - 1] == '.') --end;
      if (is_token(shape, between(text, body, end))) findings.push_back({std::string(shape.type), {at, end}});
      at = end - 1;
      break;
    }
  }
}

void find_private_keys(std::string_view text, std::vector<Finding>& findings) {
  constexpr std::string_view kRule = "-----";
  constexpr std::string_view kBegin = "-----BEGIN ";
  constexpr size_t kLongestTitle = 48;
  constexpr size_t kOpening = 96;  // in which the body must show
  for (size_t at = text.find(kBegin); at != kNowhere; at = text.find(kBegin, at + 1)) {
    const std::string_view opening = text.substr(at, kOpening);
    const size_t rule = opening.substr(0, kLongestTitle).find(kRule, kBegin.size());
    if (rule == kNowhere || opening.substr(0, rule).find("PRIVATE KEY") == kNowhere ||
        !starts_a_body(opening.substr(rule)))
      continue;
    size_t end = std::min(text.find(kRule, at + rule + kRule.size()), text.size());
    if (const std::string_view last = text.substr(end, kLongestTitle); last.starts_with("-----END ")) {
      const size_t closing = last.find(kRule, kRule.size());
      end += closing == kNowhere ? last.size() : closing + kRule.size();
    }
    findings.push_back({"PRIVATE_KEY", {at, end}});
  }
}

}  // namespace assay::guard::pii
