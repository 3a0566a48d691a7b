#include "engine/text/tokenized_request.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "engine/text/reply_writer.h"

namespace assay {
namespace {

using Tokens = std::vector<Token>;

std::span<const Token> keep(TokenizedRequest& request, Tokens tokens) {
  return request.storage.emplace_back(std::move(tokens));
}

// Drops as much of the context's start as the window requires.
Passage fit(std::span<const Token> context, std::span<const Token> continuation, size_t window) {
  return {context.last(std::min(context.size(), window + 1 - continuation.size())), continuation};
}

void add_document(TokenizedRequest& request, size_t index, Tokens tokens, Token prefix, size_t window) {
  tokens.insert(tokens.begin(), prefix);
  const std::span<const Token> all = keep(request, std::move(tokens));
  for (size_t start = 1; start < all.size(); start += window) {
    request.passages.push_back(
        fit(all.first(start), all.subspan(start, std::min(window, all.size() - start)), window));
    request.owners.push_back(index);
  }
}

// The continuation's tokens are those of the joined text beyond the context's count.
Tokens tokens_after(const ScoreRequest& request, std::string_view trimmed_context, size_t context_tokens,
                    const std::string& continuation, const ModelTokenizer& tokenizer) {
  const std::string whole = request.context + continuation;
  const Tokens joined = tokenizer.encode(whole);
  if (joined.size() > context_tokens)
    return {joined.begin() + static_cast<std::ptrdiff_t>(context_tokens), joined.end()};
  // The join merged the continuation away ("Unbeliev" + "able"), which stops lm-eval. Its own tokens still
  // ask the right question: how likely is this text after that context?
  return tokenizer.encode_ending(std::string_view(whole).substr(trimmed_context.size()));
}

Tokens tokens_at_start(const std::string& continuation, const ModelTokenizer& tokenizer) {
  Tokens tokens = tokenizer.encode_bare(continuation);
  if (!tokens.empty() && tokens.front() == tokenizer.prefix()) tokens.erase(tokens.begin());
  return tokens;
}

void add_continuations(TokenizedRequest& tokenized, const ScoreRequest& request,
                       const ModelTokenizer& tokenizer, size_t window) {
  // Trailing whitespace belongs to the continuation, as it does in the tokenizer's eyes.
  const std::string_view trimmed = strip_right(request.context);
  const Tokens encoded = request.context.empty() ? Tokens() : tokenizer.encode(trimmed);
  const std::span<const Token> context =
      keep(tokenized, encoded.empty() ? Tokens{tokenizer.prefix()} : encoded);

  for (size_t index = 0; index < request.continuations.size(); ++index) {
    const std::string& text = request.continuations[index];
    Tokens tokens = request.context.empty() ? tokens_at_start(text, tokenizer)
                                            : tokens_after(request, trimmed, encoded.size(), text, tokenizer);
    if (tokens.empty()) continue;
    if (tokens.size() > window) {
      throw bad_input(request.origin,
                      fmt::format("the continuation {} has {} tokens, but the model's window holds {}",
                                  excerpt(text), tokens.size(), window),
                      "Shorten it, or score it as a document with a suite of type `perplexity`.");
    }
    const Passage passage = fit(context, keep(tokenized, std::move(tokens)), window);
    tokenized.truncated |= passage.context.size() < context.size();
    tokenized.passages.push_back(passage);
    tokenized.owners.push_back(index);
  }
}

}  // namespace

TokenizedRequest tokenize_request(const ScoreRequest& request, const ModelTokenizer& tokenizer,
                                  size_t window) {
  TokenizedRequest tokenized{.continuations = request.continuations.size(), .origin = request.origin};
  if (request.rolling) {
    for (size_t index = 0; index < request.continuations.size(); ++index) {
      add_document(tokenized, index, tokenizer.encode(request.continuations[index]), tokenizer.prefix(),
                   window);
    }
  } else {
    add_continuations(tokenized,
                      {tokenizer.prompt_of(request.messages, request.context), request.continuations, false,
                       request.origin},
                      tokenizer, window);
  }
  return tokenized;
}

TokenizedPrompt tokenize_prompt(const GenerateRequest& request, const ModelTokenizer& tokenizer,
                                size_t window) {
  if (request.max_tokens >= window) {
    throw bad_input(
        request.origin,
        fmt::format("a reply of up to {} tokens leaves no room for its prompt in the window of {}",
                    request.max_tokens, window),
        "Ask for fewer, with --max-tokens.");
  }
  const std::string text = tokenizer.prompt_of(request.messages, request.prompt);
  Tokens tokens = tokenizer.encode(text);
  if (tokens.empty()) tokens = {tokenizer.prefix()};
  const auto kept = static_cast<std::ptrdiff_t>(std::min(tokens.size(), window - request.max_tokens));
  return {{tokens.end() - kept, tokens.end()}, kept < std::ssize(tokens), opens_thinking(text)};
}

std::vector<size_t> cut_evenly(const std::vector<TokenizedRequest>& requests, size_t runs) {
  std::vector<size_t> work_before = {0};
  std::span<const Token> previous;
  for (const TokenizedRequest& request : requests) {
    size_t& work = work_before.emplace_back(work_before.back());
    for (const Passage& passage : request.passages) {
      work += passage.tokens_fed() + 1 -
              (std::ranges::mismatch(passage.context, previous).in2 - previous.begin());
      previous = passage.context;
    }
  }
  std::vector<size_t> cuts(runs + 1, requests.size());
  for (size_t run = 0; run < runs; ++run) {
    cuts[run] = std::ranges::lower_bound(work_before, work_before.back() * run / runs) - work_before.begin();
  }
  return cuts;
}

}  // namespace assay
