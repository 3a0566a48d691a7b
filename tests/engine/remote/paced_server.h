#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace assay::testing {

struct Pace {
  std::chrono::milliseconds first_token{0};  // after an empty chunk, which is sent at once
  std::chrono::milliseconds each_token{0};
  size_t threads = 32;
  size_t gathers = 0;  // no token is sent until so many requests are open at once, or half a minute is up
  std::optional<size_t> stalls_at;  // when that request comes, from 0, no reply starts for `stall`
  std::chrono::milliseconds stall{0};
};

// What the server saw by its own clock.
struct PacedReply {
  double ttft_ms = 0;
  double tpot_ms = 0;
};

// A server on the loopback address that streams as many tokens as it is asked for, with known delays. It
// answers a client's probes at once, and does not count them.
class PacedServer {
 public:
  explicit PacedServer(const Pace& pace);
  PacedServer(const PacedServer&) = delete;
  PacedServer& operator=(const PacedServer&) = delete;
  ~PacedServer();

  std::string url() const;
  std::vector<PacedReply> replies() const;
  size_t most_at_once() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace assay::testing
