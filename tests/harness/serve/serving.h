#pragma once

#include <memory>

#include "base/net/http.h"
#include "base/process/descriptor.h"
#include "tests/engine/remote/fake_openai.h"
#include "tests/harness/program.h"

namespace assay::testing {

// A client that sends whatever bytes it likes.
class RawClient {
 public:
  RawClient(const std::string& url, std::string_view bytes);

  void send(std::string_view bytes) const;
  // What has come by the time that the text shows, the server closes, or ten seconds pass.
  std::string read_until(std::string_view text) const;

 private:
  Descriptor socket_;
};

std::string raw_post(const std::string& path, const std::string& body);

// What a streamed answer comes to.
struct Streamed {
  std::vector<Field> chunks;
  std::string text;
  std::string finish_reason;
  bool is_done = false;
};

// `assay serve` on a free port, with a server at hand for it to stand in front of.
class ServeTest : public ProgramTest {
 protected:
  void serve(const std::string& arguments);

  HttpResponse get(const std::string& path, const std::string& key = "") const;
  HttpResponse post(const std::string& path, const std::string& body) const;
  Field answer(const std::string& path, const std::string& body) const;
  Streamed stream(const std::string& path, const std::string& body) const;
  // Waits up to ten seconds for /metrics to have the line.
  bool comes_to_show(const std::string& line) const;

  FakeOpenAi upstream;
  std::unique_ptr<Program> server;
  std::string url;
};

constexpr const char* kChat = "/v1/chat/completions";
constexpr const char* kCompletions = "/v1/completions";

// A body with one message from the user. `more` starts with a comma.
std::string saying(const std::string& text, const std::string& more = "");

}  // namespace assay::testing
