#pragma once

#include <gtest/gtest.h>

#include "base/json.h"
#include "engine/remote/remote_model.h"
#include "tests/engine/remote/fake_openai.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace assay::testing {

// A fake server, and a model that is open on it, with the probe forgotten.
struct Served {
  explicit Served(const FakeSettings& settings = {}, const RemoteOptions& options = {})
      : server(settings), model(open_remote_model(server.url(), options)) {
    server.forget_requests();
  }

  std::vector<GenerateResult> generate_all(const std::vector<GenerateRequest>& requests) const {
    std::vector<GenerateResult> results(requests.size());
    for (const GenerateStream stream = model->generate(requests); !stream->finished();) {
      for (const GenerateResult& result : stream->take()) results.at(result.request) = result;
    }
    return results;
  }

  GenerateResult generate(const GenerateRequest& request) const { return generate_all({request}).front(); }
  Reply reply_to(const GenerateRequest& request) const { return generate(request).replies.at(0); }
  ScoreResult score(const ScoreRequest& request) const { return score_all(*model, {request}).front(); }

  void always(const FakeAnswer& answer) {
    server.script([answer](const FakeRequest& /*request*/) { return answer; });
  }

  FakeRequest last() const { return server.requests().back(); }

  FakeOpenAi server;
  std::unique_ptr<LanguageModel> model;
};

// Its window is 96, its prefix token is 0, and the digit d is token 16 + d.
struct TinyTokenizer {
  TempFolder folder;
  std::string path = TinyModel().write(folder.path());
};

inline Value json(std::string_view text) { return parse_json(text, {}); }

}  // namespace assay::testing
