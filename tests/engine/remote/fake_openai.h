#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/net/http.h"
#include "base/value.h"

namespace assay::testing {

struct FakeRequest {
  std::string path;
  std::string query;
  HttpHeaders headers;
  Value body;

  // The text of the prompt or of the last message; empty for token ids.
  std::string prompt() const;
  // A member of the body; null if it is absent.
  Value operator[](const std::string& key) const;
};

struct FakeToken {
  std::string text;
  double logprob = 0;
  bool likeliest = true;
};

struct FakeAnswer {
  // The model writes a token for each word, and the server applies `stop` and the limit of tokens to them
  // all.
  std::string text = "Hello there.";
  std::string reasoning;
  std::string finish_reason = "stop";  // if the tokens do not run out; empty for none
  // The prompt's, for `echo`. By default each word, with the whitespace before it, has a log-probability of
  // minus its bytes; or each id, of minus itself.
  std::vector<FakeToken> tokens;

  int status = 200;
  std::string error;  // the message of another status; with 200, an error event in place of the ending
  std::optional<int> retry_after = 0;  // sent with every answer, so that by default no retry waits
  bool unstreamed = false;             // plain JSON, whatever is asked for
  std::optional<std::string> body;     // in place of any that the above would make
  std::optional<size_t> cut_after;     // break the connection after this much of the body
  bool stall = false;                  // fall silent instead, at the cut or else at the body's start
};

struct FakeSettings {
  std::vector<std::string> models = {"fake"};  // with none, there is no list and any name will do
  std::string owner = "tests";
  std::optional<size_t> window;
  std::string key;  // if not empty, any other is refused
  bool completions = true;
  bool chat = true;
  bool echo = true;  // if false, it is accepted and ignored, as by llama-server
};

// An OpenAI-compatible server on the loopback address. While it lives, the variables for proxies and keys are
// unset. A client probes with the prompts "Hello" and "The quick brown fox", which scripts also see.
class FakeOpenAi {
 public:
  // Scripts run one at a time, and must not call the server.
  using Script = std::function<FakeAnswer(const FakeRequest&)>;

  explicit FakeOpenAi(FakeSettings settings = {});
  FakeOpenAi(const FakeOpenAi&) = delete;
  FakeOpenAi& operator=(const FakeOpenAi&) = delete;
  ~FakeOpenAi();

  std::string url() const;  // without /v1

  // For every request to either API that the settings allow.
  void script(Script script);
  // For one such request, before the script takes over again. These queue up.
  void answer_next(FakeAnswer answer);

  // All but those for the list of models.
  std::vector<FakeRequest> requests() const;
  void forget_requests();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The body that the server sends.
std::string fake_body(const FakeRequest& request, const FakeAnswer& answer,
                      const FakeSettings& settings = {});

}  // namespace assay::testing
