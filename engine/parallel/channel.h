#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "engine/backend/step.h"

namespace assay {

// One end of the socket between the program and a rank's process. They are one build on one machine, so plain
// data crosses as it lies in memory.
class Channel {
 public:
  // Thrown when the other end is gone.
  struct Closed {};

  // Takes the socket over. `watch` is called ten times a second during a wait, and may throw to end it.
  Channel(int socket, std::function<void()> watch);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  void hang_up() const;

  void send(std::string_view message);
  // Makes the other end's next receive throw it.
  void send(const Error& error);
  void send(const Step& step);
  void send(const ShardResult& result);

  std::string receive();
  Step receive_step();
  ShardResult receive_result();

 private:
  template <class... T>
  void send_arrays(const std::vector<T>&... arrays);
  template <class... T>
  void receive_arrays(std::vector<T>&... arrays);

  void send_frame(std::string_view content, bool is_error);
  void transfer(std::span<char> bytes, bool sending);

  int socket_;
  std::function<void()> watch_;
};

}  // namespace assay
