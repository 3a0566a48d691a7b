#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "base/net/http.h"
#include "base/process/descriptor.h"

namespace assay {

struct HttpLimits {
  size_t body_bytes = size_t{1} << 20;
  size_t connections = 512;
  // For a whole request to come, and for a client to take any part of its answer.
  std::chrono::milliseconds patience = std::chrono::seconds(30);
};

struct IncomingRequest {
  std::string method;
  std::string path;  // without its query
  HttpHeaders headers;
  std::string body;

  // If not 0, the request could not be taken, and is to be refused with this status.
  int fault = 0;
  std::string reason;

  std::string header(const std::string& name) const { return headers.contains(name) ? headers.at(name) : ""; }
};

// A server's end of one HTTP/1.1 connection. One thread reads requests from it and answers each in turn.
class HttpConnection {
 public:
  HttpConnection(Descriptor socket, const HttpLimits& limits);

  // Nothing once the client has gone, or has been idle for too long.
  std::optional<IncomingRequest> read();

  void respond(int status, std::string_view type, std::string_view body, const HttpHeaders& more = {});
  // Part of an answer of status 200. Returns false if the client does not take it.
  bool stream(std::string_view type, std::string_view bytes);
  // Of the answer to the latest request; 0 until it has begun.
  int status() const { return status_; }

  // Ends the answer, and returns whether another request may follow.
  bool finish();

  // Any thread may call these three.
  int socket() const { return socket_.number(); }
  void hang_up() const;
  std::stop_source abandonment() const { return abandonment_; }

 private:
  using Deadline = std::chrono::steady_clock::time_point;

  bool receive(Deadline deadline);
  bool write(std::string_view bytes);
  std::string head(int status, std::string_view type, const HttpHeaders& more);

  Descriptor socket_;
  HttpLimits limits_;
  std::stop_source abandonment_;
  std::string unread_;
  int status_ = 0;
  bool keeps_alive_ = false;
  bool takes_chunks_ = false;
  bool wants_body_ = true;
  bool is_streaming_ = false;
};

}  // namespace assay
