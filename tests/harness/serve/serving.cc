#include "tests/harness/serve/serving.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "base/json.h"
#include "base/net/event_stream.h"
#include "base/text.h"
#include "tests/support/waiting.h"

namespace assay::testing {

RawClient::RawClient(const std::string& url, std::string_view bytes)
    : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{AF_INET,
                            htons(static_cast<uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)))),
                            {htonl(INADDR_LOOPBACK)}};
  const timeval patience{10, 0};
  ::setsockopt(socket_.number(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  checked(::connect(socket_.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
          "cannot connect");
  send(bytes);
}

void RawClient::send(std::string_view bytes) const {
  ::send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::string RawClient::read_until(std::string_view text) const {
  std::string all;
  for (std::string more; all.find(text) == std::string::npos && !(more = socket_.read_some()).empty();)
    all += more;
  return all;
}

std::string raw_post(const std::string& path, const std::string& body) {
  return fmt::format("POST {} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{}", path, body.size(),
                     body);
}

std::string saying(const std::string& text, const std::string& more) {
  return fmt::format(R"({{"model": "fake", "messages": [{{"role": "user", "content": {}}}]{}}})",
                     to_json(text), more);
}

void ServeTest::serve(const std::string& arguments) {
  server = std::make_unique<Program>(folder.path(), "serve --port 0 --threads 1 " + arguments);
  if (!comes_true([&] { return server->out_so_far().ends_with("/v1\n"); }))
    throw std::runtime_error(server->kill().err);
  const std::string line = server->out_so_far();
  url = line.substr(line.find("http"), line.find("/v1") - line.find("http"));
}

HttpResponse ServeTest::get(const std::string& path, const std::string& key) const {
  return send({.url = url + path, .token = key});
}

HttpResponse ServeTest::post(const std::string& path, const std::string& body) const {
  return send({.url = url + path, .method = "POST", .body = body});
}

Field ServeTest::answer(const std::string& path, const std::string& body) const {
  const HttpResponse response = post(path, body);
  EXPECT_EQ(response.status, 200) << response.body;
  return json_document(response.body, {"the answer"});
}

Streamed ServeTest::stream(const std::string& path, const std::string& body) const {
  Streamed streamed;
  for (const ServerEvent& event : EventStreamParser().feed(post(path, body).body)) {
    streamed.is_done = event.data == "[DONE]";
    if (streamed.is_done) continue;
    const auto choices = streamed.chunks.emplace_back(json_document(event.data, {"a chunk"})).find("choices");
    for (const Field& choice : choices ? choices->items() : std::vector<Field>()) {
      streamed.text +=
          choice.find("delta") ? choice.at("delta").text_or("content", "") : choice.text_or("text", "");
      streamed.finish_reason += choice.text_or("finish_reason", "");
    }
  }
  return streamed;
}

bool ServeTest::comes_to_show(const std::string& line) const {
  return comes_true([&] { return get("/metrics").body.find(line + "\n") != std::string::npos; });
}

}  // namespace assay::testing
