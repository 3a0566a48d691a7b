#include "engine/schedule/prefix_tree.h"

#include <algorithm>
#include <utility>

namespace assay {
namespace {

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
  upper.tokens = take_front(lower->tokens, length);
  upper.slots = take_front(lower->slots, length);
  lower->first_position = upper.end_position();
  const auto below = std::ranges::lower_bound(lower->probes, lower->first_position, {}, &Probe::position);
  upper.probes = take_front(lower->probes, below - lower->probes.begin());
  const Token first = lower->tokens.front();
  upper.children.emplace(first, std::move(lower));
}

}  // namespace

PrefixTree::PrefixTree(size_t cache_tokens, size_t idle_tokens)
    : pages_(cache_tokens), most_idle_tokens_(idle_tokens) {}

PrefixTree::Insertion PrefixTree::insert(std::span<const Token> tokens, bool long_rope) {
  return insert_below(&roots_[long_rope ? 1 : 0], tokens);
}

PrefixNode* PrefixTree::extend(PrefixNode* leaf, Token token) {
  if (leaf->users > 1 || !leaf->children.empty()) return insert_below(leaf, {&token, 1}).leaf;
  leaf->tokens.push_back(token);
  return leaf;
}

PrefixTree::Insertion PrefixTree::insert_below(PrefixNode* node, std::span<const Token> tokens) {
  ++insertions_;
  while (!tokens.empty()) {
    std::unique_ptr<PrefixNode>& link = node->children[tokens.front()];
    if (!link) {
      link = std::make_unique<PrefixNode>(PrefixNode{.parent = node,
                                                     .first_position = node->end_position(),
                                                     .tokens = {tokens.begin(), tokens.end()},
                                                     .arrival = insertions_,
                                                     .users = 1});
      return {link.get(), tokens.size()};
    }
    const size_t shared = std::ranges::mismatch(tokens, link->tokens).in1 - tokens.begin();
    if (shared == link->tokens.size()) {
      use(*link);
    } else {
      split(link, shared);
      if (link->users++ == 0) idle_tokens_ -= shared;
    }
    node = link.get();
    tokens = tokens.subspan(shared);
  }
  return {node, 0};
}

void PrefixTree::use(PrefixNode& node) {
  if (node.users++ > 0) return;
  idle_.erase(node.idle_entry);
  idle_tokens_ -= node.tokens.size();
}

void PrefixTree::release(PrefixNode* leaf) {
  for (PrefixNode* node = leaf; node->parent != nullptr; node = node->parent) {
    if (--node->users > 0) continue;
    node->idle_entry = idle_.insert(idle_.end(), node);
    idle_tokens_ += node->tokens.size();
  }
  while (idle_tokens_ > most_idle_tokens_) evict_oldest();
}

void PrefixTree::evict_oldest() {
  PrefixNode* node = idle_.front();
  idle_.pop_front();
  idle_tokens_ -= node->tokens.size();
  uncache(*node);
  const Token first = node->tokens.front();
  node->parent->children.erase(first);
}

bool PrefixTree::cache_next_token(PrefixNode& node) {
  const std::vector<Slot>& before = node.slots.empty() ? node.parent->slots : node.slots;
  const auto previous = before.empty() ? std::nullopt : std::optional(before.back());
  while (true) {
    if (const auto slot = pages_.take(previous)) {
      node.slots.push_back(*slot);
      return true;
    }
    if (idle_.empty()) return false;
    evict_oldest();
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
  while (!idle_.empty()) evict_oldest();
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

}  // namespace assay
