#pragma once

#include <functional>
#include <span>

#include "engine/parallel/channel.h"

namespace assay {

// One end of the socket between the program and a rank's process.
class SocketChannel final : public Channel {
 public:
  // Takes the socket over. `watch` is called ten times a second during a wait, and may throw to end it.
  SocketChannel(int socket, std::function<void()> watch);
  ~SocketChannel() override;

  void hang_up() const;

 private:
  void put(std::string frame) override;
  std::string get() override;
  void transfer(std::span<char> bytes, bool sending);

  int socket_;
  std::function<void()> watch_;
};

}  // namespace assay
