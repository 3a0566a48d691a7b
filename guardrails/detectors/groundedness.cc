// Sentences of a reply that its context does not bear out. This finds what is made up, not what is twisted: a
// sentence that negates its source in the source's words passes.
#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "guardrails/detectors/catalog.h"
#include "guardrails/detectors/embedding.h"
#include "guardrails/detectors/terms.h"
#include "guardrails/detectors/words.h"

namespace assay::guard {
namespace {

// Fewer than this make no claim, unless one is a number.
constexpr size_t kLeastClaimWords = 2;
// Words that start alike for this long are taken for forms of one.
constexpr size_t kStemLength = 5;

std::string stem_of(std::string stem) {
  for (const std::string_view ending : {"ing", "ed", "es", "s", "e"}) {
    if (stem.size() < ending.size() + 3 || !stem.ends_with(ending)) continue;
    stem.resize(stem.size() - ending.size());
    break;
  }
  return stem.substr(0, kStemLength);
}

Terms stemmed_terms(std::string_view text) {
  Terms terms = terms_of(text);
  for (std::string& word : terms.words) word = stem_of(std::move(word));
  return terms;
}

// What a reply may draw on, if it had anything retrieved for it. The question counts, since a reply repeats
// it.
std::optional<std::string> evidence_of(const Setting& setting, bool system_is_context) {
  std::string evidence(setting.context);
  bool has_context = !strip(evidence).empty();
  for (const auto& [role, content] : setting.earlier) {
    has_context |= is_tool(role) || (system_is_context && is_system(role));
    if (role != "assistant") evidence += "\n" + content;
  }
  return has_context ? std::optional(evidence) : std::nullopt;
}

std::vector<EncodedText> embed_parts(Encoder& encoder, std::string_view text,
                                     const std::vector<TextSpan>& spans) {
  std::vector<std::string_view> parts(spans.size());
  std::ranges::transform(spans, parts.begin(), [&](TextSpan span) { return part_of(text, span); });
  return encoder.embed(parts);
}

// A sentence that means much the same as one of the evidence's is borne out in any words.
void heed_meaning(Encoder& encoder, std::string_view reply, std::string_view evidence,
                  std::vector<Finding>& claims) {
  // With the usual encoder, a paraphrase is above this cosine, and another claim on the same matter mostly
  // below.
  constexpr double kParaphrase = 0.7;
  std::vector<TextSpan> spans(claims.size());
  std::ranges::transform(claims, spans.begin(), &Finding::span);
  const std::vector<EncodedText> sources = embed_parts(encoder, evidence, sentences_of(evidence));
  for (size_t i = 0; const EncodedText& embedded : embed_parts(encoder, reply, spans)) {
    Finding& claim = claims[i++];
    if (claim.type != "UNGROUNDED") continue;
    for (const EncodedText& source : sources)
      claim.score = std::clamp(0.5 + kParaphrase - dot(source.front().values, embedded.front().values), 0.0,
                               claim.score);
  }
}

std::vector<Finding> weigh_claims(std::string_view reply, std::string_view evidence) {
  const Terms known = stemmed_terms(evidence);
  std::unordered_set<std::string_view> sources(known.words.begin(), known.words.end());
  sources.insert(known.numbers.begin(), known.numbers.end());
  const auto is_new = [&](const std::string& term) { return !sources.contains(term); };
  std::vector<Finding> claims;
  for (const TextSpan span : sentences_of(reply)) {
    const std::string_view sentence = part_of(reply, span);
    // A question claims nothing, and nor does a list's "1."
    if (sentence.ends_with('?') || (sentence.size() <= 3 && sentence.size() < strip(reply).size())) continue;
    const auto [stems, numbers] = stemmed_terms(sentence);
    if (std::ranges::any_of(numbers, is_new)) {
      claims.push_back({"UNGROUNDED_NUMBER", span});
    } else if (stems.size() >= kLeastClaimWords) {
      const auto fresh = static_cast<double>(std::ranges::count_if(stems, is_new));
      // The added half lets a sentence pass that has as many known words as new ones.
      claims.push_back(
          {"UNGROUNDED", span, fresh / (static_cast<double>(stems.size() + numbers.size()) + 0.5)});
    }
  }
  return claims;
}

}  // namespace

Detector groundedness_detector(const Field& options, const ModelOpener& models) {
  allow_options(options, {"model", "needs_context", "system_is_context"});
  const std::shared_ptr<Encoder> encoder =
      options.find("model") ? models.encoder(options.at("model")) : nullptr;
  const auto find = [encoder, needs_context = options.boolean_or("needs_context", false),
                     system_is_context =
                         options.boolean_or("system_is_context", false)](const Subject& subject) {
    const std::optional<std::string> evidence = evidence_of(subject.setting(), system_is_context);
    if (!evidence) return needs_context ? weigh_claims(subject.text(), "") : std::vector<Finding>();
    std::vector<Finding> claims = weigh_claims(subject.text(), *evidence);
    if (encoder && !claims.empty()) heed_meaning(*encoder, subject.text(), *evidence, claims);
    return claims;
  };
  return {.find = find, .is_holistic = true, .identity = encoder ? to_value(encoder->identity()) : Value()};
}

}  // namespace assay::guard
