#include <fmt/format.h>

#include <bitset>
#include <tuple>

#include "base/text.h"
#include "guardrails/detectors/pii/detectors.h"
#include "guardrails/detectors/pii/matches.h"
#include "guardrails/detectors/pii/names.h"
#include "guardrails/detectors/pii/scanning.h"

namespace assay::guard {
namespace pii {
namespace {

// In the order of `Type`.
constexpr std::string_view kTypeNames[] = {
    "CREDIT_CARD", "IBAN_CODE",   "US_SSN", "US_NPI",     "CA_SIN",   "ABA_ROUTING_NUMBER", "UK_NHS",
    "ES_NIF",      "PL_PESEL",    "AU_TFN", "IN_AADHAAR", "CRYPTO",   "EMAIL_ADDRESS",      "PHONE_NUMBER",
    "IP_ADDRESS",  "MAC_ADDRESS", "URL",    "PERSON",     "LOCATION", "ORGANIZATION"};
static_assert(std::size(kTypeNames) == static_cast<size_t>(Type::harmless));

constexpr Type kNeedAModel[] = {Type::person, Type::location, Type::organization};
constexpr std::string_view kDefaultModel = "dslim/bert-base-NER";

// A match may lose to one that begins 64 bytes before it, which in turn reads the 63 before that.
constexpr size_t kReach = 128;

class TypeSet {
 public:
  void add(Type type) { bits_.set(static_cast<size_t>(type)); }
  bool has(Type type) const { return bits_[static_cast<size_t>(type)]; }

 private:
  std::bitset<std::size(kTypeNames) + 1> bits_;
};

std::string name_of(Type type) { return std::string(kTypeNames[static_cast<size_t>(type)]); }

TypeSet wanted_types(const Field& options) {
  TypeSet wanted;
  if (const std::optional<Field> entities = options.find("entities")) {
    const std::vector<Field> names = entities->one_or_many();
    if (names.empty())
      throw entities->error("no entities are listed",
                            "Name at least one, or leave the key out for the usual ones.");
    for (const Field& name : names) wanted.add(static_cast<Type>(name.keyword_among(pii_types())));
    return wanted;
  }
  for (int type = 0; type < static_cast<int>(Type::url); ++type) wanted.add(static_cast<Type>(type));
  if (options.find("model")) wanted.add(Type::person);
  return wanted;
}

// Null if no wanted type needs it.
std::shared_ptr<Encoder> open_model(const Field& options, const TypeSet& wanted, const ModelOpener& models) {
  const std::optional<Field> named = options.find("model");
  if (std::ranges::none_of(kNeedAModel, [&](Type type) { return wanted.has(type); })) {
    if (!named) return nullptr;
    throw named->error("none of the entities needs a model",
                       "Add PERSON, LOCATION or ORGANIZATION to `entities`, or remove `model`.");
  }
  const Place place = (named ? *named : options.at("entities")).place();
  const Field name =
      named.value_or(Field(kDefaultModel, place.file, [=](const auto&) { return place.line; }));
  std::shared_ptr<Encoder> encoder = models.encoder(name);
  const std::string remedy = fmt::format("Name a token classifier such as {}.", kDefaultModel);
  if (encoder->head() != EncoderHead::token) throw name.error(name.text() + " does not label tokens", remedy);
  for (const Type type : kNeedAModel) {
    const auto stands_for_it = [&](const std::string& label) { return type_of_label(label) == type; };
    if (wanted.has(type) && std::ranges::none_of(encoder->labels(), stands_for_it))
      throw name.error(fmt::format("{} has no label for {}; it has {}", name.text(), name_of(type),
                                   join(encoder->labels(), ", ")),
                       remedy);
  }
  return encoder;
}

Value identity_of(const Encoder& encoder) {
  const EncoderIdentity identity = encoder.identity();
  return Value::Map{{"model", identity.name},
                    {"revision", identity.revision},
                    {"digests", Value::Map(identity.digests.begin(), identity.digests.end())}};
}

// Of two that overlap, the longer stays, unless it is only possible. One that loses still beats others: else
// a match's fate could hang on a row of overlaps of any length.
Matches without_overlaps(Matches matches) {
  const auto strength = [](const Match& match) {
    return std::tuple(match.score > kPossible, match.span.end - match.span.begin, match.type != Type::phone,
                      match.score);
  };
  std::ranges::sort(matches, {}, [](const Match& match) { return std::pair(match.span.begin, match.type); });
  std::vector<bool> loses(matches.size());
  Matches kept;
  for (size_t i = 0; i < matches.size(); ++i) {
    for (size_t j = i + 1; j < matches.size() && matches[j].span.begin < matches[i].span.end; ++j)
      loses[strength(matches[j]) > strength(matches[i]) ? i : j] = true;
    if (!loses[i]) kept.push_back(matches[i]);
  }
  return kept;
}

// Types that are not wanted are looked for too, so that an IBAN's digits are never a phone number.
Matches find_values(std::string_view text, const TypeSet& wanted) {
  Matches matches;
  find_emails(text, matches);
  find_network_addresses(text, matches);
  if (std::ranges::any_of(text, [](char byte) { return is_digit(byte); })) {
    find_numbers(text, matches);
    find_accounts(text, matches);
  }
  if (wanted.has(Type::url)) find_urls(text, matches);
  return matches.size() > 1 ? without_overlaps(std::move(matches)) : matches;
}

std::vector<Finding> findings_of(const Matches& matches, const TypeSet& wanted) {
  std::vector<Finding> findings;
  for (const Match& match : matches)
    if (wanted.has(match.type)) findings.push_back({name_of(match.type), match.span, match.score});
  return findings;
}

// A model sees a name in an e-mail address too. Each name keeps what no value has claimed.
void add_names(std::vector<Finding> names, std::vector<Finding>& findings) {
  std::vector<TextSpan> claimed;
  for (const Finding& finding : findings)
    if (finding.score > kPossible) claimed.push_back(finding.span);
  std::ranges::sort(claimed, {}, &TextSpan::end);
  for (Finding& name : names) {
    for (auto value = std::ranges::upper_bound(claimed, name.span.begin, {}, &TextSpan::end);
         value != claimed.end() && value->begin < name.span.end; ++value) {
      if (value->begin > name.span.begin)
        findings.push_back({name.type, {name.span.begin, value->begin}, name.score});
      name.span.begin = value->end;
    }
    if (name.span.begin < name.span.end) findings.push_back(std::move(name));
  }
}

}  // namespace
}  // namespace pii

std::vector<std::string> pii_types() { return {std::begin(pii::kTypeNames), std::end(pii::kTypeNames)}; }

Detector pii_detector(const Field& options, const ModelOpener& models) {
  using namespace pii;
  options.allow_only({"type", "threshold", "entities", "model"});
  const TypeSet wanted = wanted_types(options);
  const std::shared_ptr<Encoder> encoder = open_model(options, wanted, models);
  const auto find = [wanted, encoder](const Subject& subject) {
    std::vector<Finding> findings =
        subject.scan([&](std::string_view text) { return findings_of(find_values(text, wanted), wanted); });
    // A model knows names by their own letters, accents and all.
    const auto names_in = [&](std::string_view text) {
      return findings_of(find_names(*encoder, text), wanted);
    };
    if (encoder) add_names(subject.scan(names_in, Folding::visible), findings);
    return findings;
  };
  if (encoder) return {.find = find, .identity = identity_of(*encoder)};
  return {.find = find, .reach = kReach};
}

}  // namespace assay::guard
