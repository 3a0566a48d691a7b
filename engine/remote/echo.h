#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "engine/remote/server.h"
#include "engine/schedule/passage.h"
#include "engine/text/model_tokenizer.h"

namespace assay {

struct EchoScore {
  double loglikelihood = 0;
  bool greedy = true;
  bool split_join = false;
};

// Scores by having the completions API echo a prompt with the log-probability of each token.
class EchoScorer {
 public:
  EchoScorer(Server& server, std::string model) : server_(server), model_(std::move(model)) {}

  Outcome score_tokens(const Passage& passage, const std::stop_token& cancel, EchoScore& score) const;
  // The context has more than whitespace. A token that spans the join counts as the continuation's.
  Outcome score_text(std::string_view context, std::string_view continuation, const std::stop_token& cancel,
                     EchoScore& score) const;

  // Empty if the server can score: token ids if there is a tokenizer, else text.
  std::string why_it_cannot(const ModelTokenizer* tokenizer, const std::stop_token& cancel) const;

 private:
  struct Echo;

  Outcome fetch(const Value& prompt, const std::stop_token& cancel, Echo& echo) const;
  Outcome add_up(const Echo& echo, size_t first, EchoScore& score) const;

  Server& server_;
  std::string model_;
};

}  // namespace assay
