#include "engine/parallel/socket_channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace assay {

SocketChannel::SocketChannel(int socket, std::function<void()> watch)
    : socket_(socket), watch_(std::move(watch)) {}

SocketChannel::~SocketChannel() { ::close(socket_); }

void SocketChannel::hang_up() const { ::shutdown(socket_, SHUT_WR); }

void SocketChannel::put(std::string frame) {
  const uint64_t size = frame.size();
  transfer(frame.insert(0, reinterpret_cast<const char*>(&size), sizeof size), true);
}

std::string SocketChannel::get() {
  uint64_t size = 0;
  transfer({reinterpret_cast<char*>(&size), sizeof size}, false);
  std::string frame(size, '\0');
  transfer(frame, false);
  return frame;
}

void SocketChannel::transfer(std::span<char> bytes, bool sending) {
  while (!bytes.empty()) {
    const ssize_t moved = sending ? ::send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL)
                                  : ::recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (moved > 0) {
      bytes = bytes.subspan(moved);
      continue;
    }
    if (moved == 0 || (errno != EAGAIN && errno != EINTR)) throw Closed();
    pollfd wanted{socket_, static_cast<short>(sending ? POLLOUT : POLLIN), 0};
    if (::poll(&wanted, 1, 100) <= 0) watch_();
  }
}

}  // namespace assay
