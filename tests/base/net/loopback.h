#pragma once

#include <httplib.h>

#include <atomic>
#include <list>
#include <thread>

#include "tests/support/fixtures.h"

namespace assay::testing {

// Answers every GET and POST on a free loopback port. While it lives, the variables that would send a request
// elsewhere, or add a key to it, are unset.
class Loopback {
 public:
  explicit Loopback(const httplib::Server::Handler& answer, size_t threads = 32) {
    for (const char* name :
         {"http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY", "no_proxy",
          "NO_PROXY", "HF_HUB_OFFLINE", "ASSAY_API_KEY", "OPENAI_API_KEY"})
      variables_.emplace_back(name, std::nullopt);
    server_.Get(".*", answer).Post(".*", answer);
    server_.new_task_queue = [threads] {
      return new httplib::ThreadPool(threads);
    };                                    // a stall holds a thread
    server_.set_keep_alive_max_count(1);  // stopping would wait for an idle connection
    server_.set_tcp_nodelay(true);
    socket_t listening = INVALID_SOCKET;
    server_.set_socket_options([&listening](socket_t socket) { listening = socket; });
    port_ = server_.bind_to_any_port("127.0.0.1");
    // httplib's own queue holds five connections, and any that overflow it wait a second.
    if (port_ < 0 || listen(listening, SOMAXCONN) != 0)
      throw std::runtime_error("cannot listen on the loopback address");
    listener_ = std::thread([this] { server_.listen_after_bind(); });
    while (!server_.is_running()) std::this_thread::yield();  // or an early stop would be lost
  }
  Loopback(const Loopback&) = delete;
  Loopback& operator=(const Loopback&) = delete;

  ~Loopback() {
    stopping = true;
    stopping.notify_all();
    server_.stop();
    listener_.join();
  }

  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }

  std::atomic<bool> stopping = false;  // ends a stall

 private:
  std::list<ScopedVariable> variables_;
  httplib::Server server_;
  int port_ = 0;
  std::thread listener_;
};

}  // namespace assay::testing
