#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/net/http.h"

namespace assay::testing {

struct Request {
  std::string method;
  std::string path;  // decoded, without the query
  HttpHeaders headers;
  std::string body;

  std::string header(const std::string& name) const;  // empty if absent
};

struct CannedResponse {
  int status = 200;
  HttpHeaders headers;
  std::string body;
  std::optional<size_t> cut_after;  // hang up after this much of the body
  bool stall = false;               // fall silent instead: at the cut, or with no cut, from the start
};

// The content with an ETag, or the part of it that the request's Range asks for.
CannedResponse file_reply(const Request& request, const std::string& content);

// An HTTP server on the loopback address. While it lives, the proxy variables and HF_HUB_OFFLINE are unset.
class FileServer {
 public:
  // Handlers run one at a time, and must not call the server.
  using Handler = std::function<CannedResponse(const Request&)>;

  FileServer();
  FileServer(const FileServer&) = delete;
  FileServer& operator=(const FileServer&) = delete;
  ~FileServer();

  // Paths begin with a slash.
  std::string url(std::string_view path = "") const;
  void serve(const std::string& path, std::string content);
  void handle(const std::string& path, Handler handler);
  void handle_others(Handler handler);  // in place of a 404

  // Answers one request, whatever it asks for, before the handlers take over again. These queue up.
  void handle_next(Handler handler);
  void reply_next(CannedResponse reply);

  std::vector<Request> requests() const;
  void forget_requests();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace assay::testing
