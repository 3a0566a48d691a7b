#pragma once

#include <functional>
#include <list>
#include <string>

#include "base/net/http_connection.h"

namespace assay {

// A thread for each connection, up to a limit. At the limit, the one that has waited longest for a request
// gives way, so slow clients cannot keep others out. A client that hangs up is noticed while its answer is
// still being made.
class HttpServer {
 public:
  // It must answer, and must not throw. Many threads call it at once.
  using Handler = std::function<void(const IncomingRequest&, HttpConnection&)>;

  // Port 0 takes any that is free.
  HttpServer(const std::string& host, int port, const HttpLimits& limits);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  std::string url() const;
  bool is_loopback() const;

  // Until `should_stop`, which is asked many times a second. Answers that are under way then get `grace` to
  // end.
  void run(const Handler& handler, const std::function<bool()>& should_stop, std::chrono::milliseconds grace);

 private:
  struct Client;

  bool watch();
  void admit(const Handler& handler);
  bool make_room();

  HttpLimits limits_;
  Descriptor listener_;
  std::list<Client> clients_;
};

}  // namespace assay
