#include "engine/encoder/entities.h"

namespace assay {
namespace {

struct Tag {
  std::string_view type;
  bool begins = false;
  bool ends = false;
};

Tag read_tag(std::string_view label) {
  const auto starts_with_any = [&](std::string_view letters) {
    return label.size() > 2 && label[1] == '-' && letters.find(label[0]) != std::string_view::npos;
  };
  return {starts_with_any("BIELSU") ? label.substr(2) : label, starts_with_any("BSU"),
          starts_with_any("ELSU")};
}

}  // namespace

std::vector<Entity> group_entities(std::span<const PlacedToken> tokens, std::span<const TokenLabel> labels) {
  std::vector<Entity> entities;
  size_t words = 0;  // of the last entity, if it may go on
  for (size_t first = 0, last = 0; first < tokens.size(); first = ++last) {
    while (last + 1 < tokens.size() && !tokens[last + 1].starts_word) ++last;
    if (tokens[first].begin == tokens[last].end) continue;  // BPE makes words of spare spaces
    const Tag tag = read_tag(labels[first].name);
    if (words > 0 && (tag.begins || tag.type != entities.back().type)) words = 0;
    if (tag.type == "O") continue;
    if (words == 0) entities.push_back({std::string(tag.type), tokens[first].begin});
    Entity& entity = entities.back();
    entity.end = tokens[last].end;
    entity.score += (labels[first].chance - entity.score) / static_cast<float>(++words);
    if (tag.ends) words = 0;
  }
  return entities;
}

}  // namespace assay
