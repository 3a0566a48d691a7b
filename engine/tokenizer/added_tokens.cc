#include "engine/tokenizer/added_tokens.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/text.h"
#include "engine/tokenizer/characters.h"

namespace assay::tokenizer {
namespace {

// `\w`, as Unicode defines it for regular expressions.
bool is_word_character(char32_t code_point) {
  const auto character = static_cast<UChar32>(code_point);
  return u_isUAlphabetic(character) || u_hasBinaryProperty(character, UCHAR_JOIN_CONTROL) ||
         (U_GET_GC_MASK(character) & (U_GC_M_MASK | U_GC_ND_MASK | U_GC_PC_MASK)) != 0;
}

bool touches_a_word(std::string_view text, size_t begin, size_t end) {
  return (begin > 0 && is_word_character(previous_code_point(text, begin))) ||
         (end < text.size() && is_word_character(next_code_point(text, end)));
}

}  // namespace

void AddedTokenTrie::insert(std::string_view content, AddedToken token) {
  first_bytes_.set(static_cast<uint8_t>(content.front()));
  size_t node = 0;
  for (const char byte : content) {
    node = nodes_[node].children.try_emplace(byte, nodes_.size()).first->second;
    if (node == nodes_.size()) nodes_.emplace_back();
  }
  nodes_[node].token = token;
}

std::optional<AddedTokenTrie::Match> AddedTokenTrie::next_match(std::string_view text, size_t from) const {
  if (first_bytes_.none()) return std::nullopt;
  for (size_t begin = from; begin < text.size(); ++begin) {
    if (!first_bytes_[static_cast<uint8_t>(text[begin])]) continue;
    std::optional<Match> longest;
    const Node* node = &nodes_.front();
    for (size_t at = begin; at < text.size(); ++at) {
      const auto child = node->children.find(text[at]);
      if (child == node->children.end()) break;
      node = &nodes_[child->second];
      if (node->token) longest = Match{*node->token, begin, at + 1};
    }
    if (longest) return longest;
  }
  return std::nullopt;
}

void AddedTokenTrie::cut(std::string_view text,
                         const std::function<void(Token, std::string_view)>& take_token,
                         const std::function<void(std::string_view)>& take_text) const {
  size_t done = 0;
  // As in the reference, the search goes on from the end of the match, whatever is stripped or rejected.
  for (auto match = next_match(text, 0); match; match = next_match(text, match->end)) {
    auto [token, begin, end] = *match;
    if (token.single_word && touches_a_word(text, begin, end)) continue;
    if (token.strips_left) begin = before_whitespace(text, begin, done);
    if (token.strips_right) end = after_whitespace(text, std::max(end, done));
    if (done < begin) take_text(text.substr(done, begin - done));
    take_token(token.id, text.substr(match->begin, match->end - match->begin));
    done = end;
  }
  if (done < text.size()) take_text(text.substr(done));
}

AddedTokens::AddedTokens(const Field& file, const Vocabulary& vocabulary, const Normalizer& normalizer) {
  const auto entries = file.find("added_tokens");
  if (!entries) return;
  for (const Field& entry : entries->items()) {
    const std::string content = entry.at("content").text();
    if (content.empty()) continue;

    // The reference disregards the written id: a token that is not yet known takes the next one.
    const Token next_id = std::max(vocabulary.count(), end_of_ids());
    const Token id = ids_.try_emplace(content, vocabulary.find(content).value_or(next_id)).first->second;
    contents_[id] = content;
    if (entry.boolean_or("special", false)) special_.insert(id);

    const AddedToken token = {.id = id,
                              .strips_left = entry.boolean_or("lstrip", false),
                              .strips_right = entry.boolean_or("rstrip", false),
                              .single_word = entry.boolean_or("single_word", false)};
    if (entry.boolean_or("normalized", !entry.boolean_or("special", false))) {
      const std::string& normal = normal_forms_[id] = normalizer.apply(content);
      if (!normal.empty()) normalized_.insert(normal, token);
    } else {
      verbatim_.insert(content, token);
    }
  }
}

std::optional<Token> AddedTokens::find(std::string_view content) const {
  const auto found = ids_.find(content);
  if (found == ids_.end()) return std::nullopt;
  return found->second;
}

std::string_view AddedTokens::content_of(Token id) const {
  const auto found = contents_.find(id);
  return found == contents_.end() ? std::string_view() : found->second;
}

std::string_view AddedTokens::normal_form_of(Token id) const {
  const auto found = normal_forms_.find(id);
  return found == normal_forms_.end() ? std::string_view() : found->second;
}

}  // namespace assay::tokenizer
