#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "engine/schedule/page_table.h"

namespace assay {

struct Sequence;

// A sequence's wish for the log-probability of `target` after the token at `position`.
struct Probe {
  int32_t position = 0;
  Token target = 0;
  Sequence* sequence = nullptr;
};

// A run of tokens that the same sequences pass through.
struct PrefixNode {
  static constexpr uint64_t kShared = 0;
  PrefixNode* parent = nullptr;
  std::map<Token, std::unique_ptr<PrefixNode>> children;  // by first token
  int32_t first_position = 0;
  std::vector<Token> tokens;
  std::vector<Slot> slots;    // of the tokens whose keys and values are cached: always the first ones
  std::vector<Probe> probes;  // those still unanswered, by position
  uint64_t arrival = 0;       // which insertion first brought these tokens
  size_t users = 0;
  uint64_t owner = 0;  // the request that brought them, or `kShared` once another has passed through
  std::list<PrefixNode*>::iterator idle_entry;  // valid while there are no users

  size_t uncached() const { return tokens.size() - slots.size(); }
  int32_t end_position() const { return first_position + static_cast<int32_t>(tokens.size()); }
};

// The tokens of all sequences, each shared prefix once, and their places in the KV cache. Nodes that no
// sequence uses any more stay for later arrivals, until their room is needed.
class PrefixTree {
 public:
  // Keeps at most `idle_tokens` unused tokens. With `keeps_shared`, those that several requests have used do
  // not count, and go last.
  PrefixTree(size_t cache_tokens, size_t idle_tokens, bool keeps_shared);

  struct Insertion {
    PrefixNode* leaf;  // ends at the last token, and goes on doing so until it is released
    size_t new_tokens;
  };

  // Sequences that take different rotary frequencies have different keys, so they share nothing.
  Insertion insert(std::span<const Token> tokens, bool long_rope, uint64_t request);
  // Adds a token to the sequence that ends at `leaf`, and returns where it ends now.
  PrefixNode* extend(PrefixNode* leaf, Token token);
  // Takes tokens off that sequence, which has no probe on them, until `length` are left: at least one.
  PrefixNode* retract(PrefixNode* leaf, size_t length);
  void release(PrefixNode* leaf);

  // Gives a slot to the node's first token without one; its ancestors must have all theirs. False if the
  // cache is full of tokens that are in use.
  bool cache_next_token(PrefixNode& node);

  // About how many more tokens can be cached.
  size_t room() const { return pages_.slots_in_free_pages() + idle_.tokens + kept_.tokens; }

  // The last node, depth first, that has slots; null if none has.
  PrefixNode* last_cached();
  // Takes back the slots of a node whose children have none. Its tokens stay, to be computed again.
  void uncache(PrefixNode& node);

  // Takes every slot back. The tokens in use stay in the tree, to be computed again.
  void empty_cache();

  // The nodes from the first token down to `leaf`.
  static std::vector<PrefixNode*> path_to(PrefixNode* leaf);
  static std::vector<Token> tokens_to(PrefixNode* leaf);

 private:
  // Oldest first, which puts every child before its parent.
  struct IdleList {
    std::list<PrefixNode*> nodes;
    size_t tokens = 0;
  };

  IdleList& idle_list_of(const PrefixNode& node) {
    return keeps_shared_ && node.owner == PrefixNode::kShared ? kept_ : idle_;
  }
  Insertion insert_below(PrefixNode* node, std::span<const Token> tokens, uint64_t request);
  void use(PrefixNode& node);
  void leave(PrefixNode& node);
  bool evict_oldest();

  PageTable pages_;
  std::array<PrefixNode, 2> roots_;  // they hold no tokens
  uint64_t insertions_ = 0;
  IdleList idle_;
  IdleList kept_;
  size_t most_idle_tokens_;
  bool keeps_shared_;
};

}  // namespace assay
