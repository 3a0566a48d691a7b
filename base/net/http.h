#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/error.h"

namespace assay {

using HttpHeaders = std::map<std::string, std::string>;  // by lower-case name

// Of a body that is held in memory.
constexpr size_t kMostAnswerBytes = size_t{256} << 20;

struct HttpResponse {
  std::string url;  // where the redirects led
  int status = 0;
  HttpHeaders headers;
  std::string body;
  std::optional<std::chrono::seconds> retry_after;

  std::optional<Error> breakdown;  // why the exchange did not reach its end
  bool hopeless = false;           // the breakdown would only happen again: a bad name, a bad certificate

  bool ok() const { return !breakdown && status / 100 == 2; }
  std::string header(const std::string& name) const;  // empty if absent
};

struct HttpRequest {
  std::string url;
  std::string method = "GET";
  HttpHeaders headers;
  std::string body;
  std::string token;  // a bearer token, shown to the origin of `url` alone

  std::chrono::milliseconds patience = std::chrono::seconds(30);  // the longest silence
  std::optional<std::chrono::milliseconds> time_limit;            // for it all, redirects included
  std::stop_token cancel;  // ends the exchange at once, as a hopeless breakdown

  // A redirect that has this header is the answer, and is not followed.
  std::string final_header;

  // Takes a 2xx response's body piece by piece, in place of `HttpResponse::body`. It may throw, or return
  // false to hang up, which is no breakdown. It must not itself call `send`.
  std::function<bool(const HttpResponse& head, std::string_view bytes)> receive;
};

// One attempt, over http or https only, by the environment's proxies and certificates. The network's
// failures are reported in the response. Each thread keeps its connections open for its next request.
HttpResponse send(const HttpRequest& request);

// Raises the limit on open files as far as so many threads need to `send` at once. Returns how many of them
// can.
size_t allow_senders(size_t threads);

// What to tell the user about a response that is not `ok`.
Error failure_of(const HttpRequest& request, const HttpResponse& response);

}  // namespace assay
