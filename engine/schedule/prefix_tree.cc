#include "engine/schedule/prefix_tree.h"

#include <algorithm>
#include <utility>

namespace assay {
namespace {

// The owner of every decoded token, and no request's number.
constexpr uint64_t kDecoded = UINT64_MAX;

constexpr size_t kLeastIdleNodes = 16;

template <class T>
std::vector<T> take_front(std::vector<T>& from, size_t count) {
  const auto end = from.begin() + static_cast<std::ptrdiff_t>(std::min(count, from.size()));
  std::vector<T> front(from.begin(), end);
  from.erase(from.begin(), end);
  return front;
}

// Moves a node's first `length` tokens into a new node above it. The old node keeps its end, so that the
// sequences that point to it need not know.
void split(std::unique_ptr<PrefixNode>& link, size_t length) {
  std::unique_ptr<PrefixNode> lower = std::exchange(link, std::make_unique<PrefixNode>());
  PrefixNode& upper = *link;
  upper.parent = std::exchange(lower->parent, &upper);
  upper.first_position = lower->first_position;
  upper.arrival = lower->arrival;
  upper.users = lower->users;
  upper.owner = lower->owner;
  upper.tokens = take_front(lower->tokens, length);
  upper.slots = take_front(lower->slots, length);
  lower->first_position = upper.end_position();
  const auto below = std::ranges::lower_bound(lower->probes, lower->first_position, {}, &Probe::position);
  upper.probes = take_front(lower->probes, below - lower->probes.begin());
  const Token first = lower->tokens.front();
  upper.children.emplace(first, std::move(lower));
}

}  // namespace

PrefixTree::PrefixTree(size_t cache_tokens, size_t idle_tokens, bool keeps_shared)
    : pages_(cache_tokens), most_idle_tokens_(idle_tokens), keeps_shared_(keeps_shared) {}

PrefixTree::Insertion PrefixTree::insert(std::span<const Token> tokens, bool long_rope, uint64_t request) {
  return insert_below(&roots_[long_rope ? 1 : 0], tokens, request);
}

PrefixNode* PrefixTree::extend(PrefixNode* leaf, Token token) {
  if (leaf->users > 1 || !leaf->children.empty()) return insert_below(leaf, {&token, 1}, kDecoded).leaf;
  leaf->tokens.push_back(token);
  return leaf;
}

PrefixTree::Insertion PrefixTree::insert_below(PrefixNode* node, std::span<const Token> tokens,
                                               uint64_t request) {
  ++insertions_;
  while (!tokens.empty()) {
    std::unique_ptr<PrefixNode>& link = node->children[tokens.front()];
    if (!link) {
      link = std::make_unique<PrefixNode>(PrefixNode{.parent = node,
                                                     .first_position = node->end_position(),
                                                     .tokens = {tokens.begin(), tokens.end()},
                                                     .arrival = insertions_,
                                                     .users = 1,
                                                     .owner = request});
      return {link.get(), tokens.size()};
    }
    const size_t shared = std::ranges::mismatch(tokens, link->tokens).in1 - tokens.begin();
    if (shared == link->tokens.size()) {
      use(*link);
    } else {
      split(link, shared);
      if (link->users++ == 0) idle_list_of(*link).tokens -= shared;
    }
    // A shared node has only shared ones above it, so that it outlasts all that hang from it. Replies that
    // begin alike by chance are not worth keeping.
    if (link->owner != request && request != kDecoded &&
        (node->parent == nullptr || node->owner == PrefixNode::kShared))
      link->owner = PrefixNode::kShared;
    node = link.get();
    tokens = tokens.subspan(shared);
  }
  return {node, 0};
}

void PrefixTree::use(PrefixNode& node) {
  if (node.users++ > 0) return;
  IdleList& list = idle_list_of(node);
  list.nodes.erase(node.idle_entry);
  list.tokens -= node.tokens.size();
}

void PrefixTree::leave(PrefixNode& node) {
  if (--node.users > 0) return;
  IdleList& list = idle_list_of(node);
  node.idle_entry = list.nodes.insert(list.nodes.end(), &node);
  list.tokens += node.tokens.size();
}

PrefixNode* PrefixTree::retract(PrefixNode* leaf, size_t length) {
  const auto end = static_cast<int32_t>(length);
  while (leaf->end_position() > end) {
    PrefixNode& node = *leaf;
    const auto kept = static_cast<size_t>(std::max(0, end - node.first_position));
    const auto link = node.parent->children.find(node.tokens.front());
    if (node.users > 1 || !node.children.empty()) {
      if (kept > 0) split(link->second, kept);
      leaf = node.parent;
      leave(node);
      continue;
    }
    // Nothing else needs these, so the sequence can go on in their place.
    for (; node.slots.size() > kept; node.slots.pop_back()) pages_.give_back(node.slots.back());
    node.tokens.resize(kept);
    if (kept > 0) break;
    leaf = node.parent;
    leaf->children.erase(link);
  }
  return leaf;
}

void PrefixTree::release(PrefixNode* leaf) {
  for (PrefixNode* node = leaf; node->parent != nullptr; node = node->parent) leave(*node);
  // However short, a node may hold a page.
  while (idle_.tokens > most_idle_tokens_ ||
         idle_.nodes.size() > std::max(kLeastIdleNodes, most_idle_tokens_ / PageTable::kPageSlots))
    evict_oldest();
}

// Returns false if every node is in use.
bool PrefixTree::evict_oldest() {
  IdleList& list = idle_.nodes.empty() ? kept_ : idle_;
  if (list.nodes.empty()) return false;
  PrefixNode* node = list.nodes.front();
  list.nodes.pop_front();
  list.tokens -= node->tokens.size();
  uncache(*node);
  const Token first = node->tokens.front();
  node->parent->children.erase(first);
  return true;
}

bool PrefixTree::cache_next_token(PrefixNode& node) {
  const std::vector<Slot>& before = node.slots.empty() ? node.parent->slots : node.slots;
  const auto previous = before.empty() ? std::nullopt : std::optional(before.back());
  while (true) {
    if (const auto slot = pages_.take(previous)) {
      node.slots.push_back(*slot);
      return true;
    }
    if (!evict_oldest()) return false;
  }
}

PrefixNode* PrefixTree::last_cached() {
  const auto later_child = [](const PrefixNode& parent, PrefixNode* last) {
    for (const auto& [first, child] : parent.children) {
      if (!child->slots.empty() && (last == nullptr || child->arrival > last->arrival)) last = child.get();
    }
    return last;
  };
  PrefixNode* node = nullptr;
  for (PrefixNode* next = later_child(roots_[1], later_child(roots_[0], nullptr)); next != nullptr;
       next = later_child(*node, nullptr))
    node = next;
  return node;
}

void PrefixTree::uncache(PrefixNode& node) {
  for (; !node.slots.empty(); node.slots.pop_back()) pages_.give_back(node.slots.back());
}

void PrefixTree::empty_cache() {
  while (evict_oldest()) {
  }
  pages_.clear();
  std::vector<PrefixNode*> pending = {&roots_[0], &roots_[1]};
  while (!pending.empty()) {
    PrefixNode* node = pending.back();
    pending.pop_back();
    node->slots.clear();
    for (const auto& [first, child] : node->children) {
      if (!child->slots.empty()) pending.push_back(child.get());
    }
  }
}

std::vector<PrefixNode*> PrefixTree::path_to(PrefixNode* leaf) {
  std::vector<PrefixNode*> path;
  for (PrefixNode* node = leaf; node->parent != nullptr; node = node->parent) path.push_back(node);
  std::reverse(path.begin(), path.end());
  return path;
}

std::vector<Token> PrefixTree::tokens_to(PrefixNode* leaf) {
  std::vector<Token> tokens;
  for (const PrefixNode* node : path_to(leaf))
    tokens.insert(tokens.end(), node->tokens.begin(), node->tokens.end());
  return tokens;
}

}  // namespace assay
