// guarded_reply MODEL POLICY PROMPT: asks a model, in this process, behind a policy's rails.
#include <iostream>
#include <memory>

#include "engine/builtin/builtin_model.h"
#include "guardrails/guarded_model.h"

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::cerr << "usage: guarded_reply MODEL POLICY PROMPT\n";
    return 2;
  }
  // Rails that need a model of their own get it from the last argument. The built-in policies need none.
  const auto policy = std::make_shared<assay::guard::Policy>(assay::guard::load_policy(argv[2], {}, {}));
  const auto model = assay::guard::behind_rails(assay::open_builtin_model(argv[1], {}), policy);

  // Requests are planned together, and their results arrive as they finish.
  const assay::GenerateStream stream = model->generate({{.max_tokens = 48, .messages = {{"user", argv[3]}}}});
  while (!stream->finished()) {
    for (const assay::GenerateResult& result : stream->take()) {
      if (!result.error.empty()) throw std::runtime_error(result.error);
      const assay::Reply& reply = result.replies.front();
      std::cout << (reply.blocked ? "Blocked: " : "Reply: ") << reply.text << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
