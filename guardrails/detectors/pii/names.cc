#include "guardrails/detectors/pii/names.h"

#include "guardrails/detectors/pii/scanning.h"

namespace assay::guard::pii {

std::optional<Type> type_of_label(std::string_view label) {
  const std::string name = lowered(label.substr(peek(label, 1) == '-' ? 2 : 0));
  if (is_among(name, {"per", "person", "name"})) return Type::person;
  if (is_among(name, {"loc", "location", "gpe"})) return Type::location;
  if (is_among(name, {"org", "organization", "organisation"})) return Type::organization;
  return std::nullopt;
}

Matches find_names(Encoder& encoder, std::string_view text) {
  Matches matches;
  const std::vector<std::vector<Entity>> entities = encoder.find_entities({&text, 1});
  for (const Entity& entity : entities.front())
    if (const std::optional<Type> type = type_of_label(entity.type); type && entity.end > entity.begin)
      matches.push_back({*type, {entity.begin, entity.end}, entity.score});
  return matches;
}

}  // namespace assay::guard::pii
