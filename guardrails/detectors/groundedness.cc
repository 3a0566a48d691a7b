// Sentences of a reply that its context does not bear out. This finds what is made up, not what is twisted: a
// sentence that negates its source in the source's words passes.
#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "guardrails/detectors/catalog.h"
#include "guardrails/detectors/embedding.h"
#include "guardrails/detectors/words.h"

namespace assay::guard {
namespace {

// Words that claim nothing: grammar, and the courtesies of a reply.
constexpr std::string_view kIdleWords =
    "a about according after again all also am an and answer any anything are as ask assist at based be "
    "because been "
    "before being both but by can context could d did do does don each else feel for free from further glad "
    "had happy has "
    "have he hello help her here hi him his hope how however i if in information into is it its just know "
    "let like ll m may "
    "me might more most much must my need no not now of on once only or other our out over please provided "
    "question "
    "questions re s she should so some sorry such sure t than thank thanks that the their them then there "
    "these they this "
    "those to too up us ve very was we welcome were what when where which while who why will with would yes "
    "you your";

// Fewer than this make no claim, unless one is a number.
constexpr size_t kLeastClaimWords = 2;
// Words that start alike for this long are taken for forms of one.
constexpr size_t kStemLength = 5;

struct Terms {
  std::vector<std::string> stems;
  std::vector<std::string> numbers;
};

std::string stem_of(std::string_view word) {
  std::string stem = to_lower(word);
  for (const std::string_view ending : {"ing", "ed", "es", "s", "e"}) {
    if (stem.size() < ending.size() + 3 || !stem.ends_with(ending)) continue;
    stem.resize(stem.size() - ending.size());
    break;
  }
  return stem.substr(0, kStemLength);
}

bool is_digit(char character) { return character >= '0' && character <= '9'; }

// 1,000.50 is read whole, as 1000.5.
std::string number_at(std::string_view text, size_t& at) {
  std::string number;
  for (; at < text.size(); ++at) {
    const bool is_inner =
        (text[at] == '.' || text[at] == ',') && at + 1 < text.size() && is_digit(text[at + 1]);
    if (!is_digit(text[at]) && !is_inner) break;
    if (text[at] != ',') number += text[at];
  }
  while (number.find('.') != std::string::npos && (number.back() == '0' || number.back() == '.'))
    number.pop_back();
  return number;
}

Terms terms_of(std::string_view original) {
  static const std::unordered_set<uint64_t> idle = [] {
    std::unordered_set<uint64_t> keys;
    for (const Word& word : words_of(kIdleWords)) keys.insert(word.key);
    return keys;
  }();
  const std::string text = folded(original, Folding::latin);
  Terms terms;
  for (size_t done = 0; const Word& word : words_of(text)) {
    if (word.span.begin < done || idle.contains(word.key)) continue;
    if (is_digit(text[word.span.begin])) {
      terms.numbers.push_back(number_at(text, done = word.span.begin));
    } else {
      terms.stems.push_back(stem_of(part_of(text, word.span)));
    }
  }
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
  const Terms known = terms_of(evidence);
  std::unordered_set<std::string_view> sources(known.stems.begin(), known.stems.end());
  sources.insert(known.numbers.begin(), known.numbers.end());
  const auto is_new = [&](const std::string& term) { return !sources.contains(term); };
  std::vector<Finding> claims;
  for (const TextSpan span : sentences_of(reply)) {
    const std::string_view sentence = part_of(reply, span);
    // A question claims nothing, and nor does a list's "1."
    if (sentence.ends_with('?') || (sentence.size() <= 3 && sentence.size() < strip(reply).size())) continue;
    const auto [stems, numbers] = terms_of(sentence);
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
