#include "engine/parallel/channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>

#include "base/field.h"
#include "base/json.h"

namespace assay {
namespace {

struct Header {
  uint64_t size = 0;
  uint64_t is_error = 0;
};

}  // namespace

Channel::Channel(int socket, std::function<void()> watch) : socket_(socket), watch_(std::move(watch)) {}

Channel::~Channel() { ::close(socket_); }

void Channel::hang_up() const { ::shutdown(socket_, SHUT_WR); }

void Channel::transfer(std::span<char> bytes, bool sending) {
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

void Channel::send_frame(std::string_view content, bool is_error) {
  const Header header{content.size(), is_error ? 1U : 0U};
  std::string frame(reinterpret_cast<const char*>(&header), sizeof header);
  transfer(frame.append(content), true);
}

void Channel::send(std::string_view message) { send_frame(message, false); }

void Channel::send(const Error& error) {
  send_frame(to_json(Value::Map{{"input", error.fault() == Fault::input},
                                {"place", to_string(error.place())},
                                {"problem", error.problem()},
                                {"remedy", error.remedy()}}),
             true);
}

std::string Channel::receive() {
  Header header;
  transfer({reinterpret_cast<char*>(&header), sizeof header}, false);
  std::string content(header.size, '\0');
  transfer(content, false);
  if (header.is_error == 0) return content;
  const Field error = json_document(content, {});
  throw Error(error.at("input").boolean() ? Fault::input : Fault::run, {error.at("place").text()},
              error.at("problem").text(), error.at("remedy").text());
}

template <class... T>
void Channel::send_arrays(const std::vector<T>&... arrays) {
  static_assert((std::is_trivially_copyable_v<T> && ...));
  (send(std::string_view(reinterpret_cast<const char*>(arrays.data()), arrays.size() * sizeof(T))), ...);
}

template <class... T>
void Channel::receive_arrays(std::vector<T>&... arrays) {
  const auto fill = [&](auto& array) {
    const std::string bytes = receive();
    array.resize(bytes.size() / sizeof array[0]);
    std::ranges::copy(bytes, reinterpret_cast<char*>(array.data()));
  };
  (fill(arrays), ...);
}

// The bindings make it a compile error to add a member and leave it out here.
void Channel::send(const Step& step) {
  const auto& [rows, spans, key_slots, scored_rows, targets, draws, shown_rows] = step;
  send_arrays(rows, spans, key_slots, scored_rows, targets, draws, shown_rows);
}

Step Channel::receive_step() {
  Step step;
  auto& [rows, spans, key_slots, scored_rows, targets, draws, shown_rows] = step;
  receive_arrays(rows, spans, key_slots, scored_rows, targets, draws, shown_rows);
  return step;
}

void Channel::send(const ShardResult& result) {
  const auto& [softmaxes, target_logits, drawn, logits] = result;
  send_arrays(softmaxes, target_logits, drawn, logits);
}

ShardResult Channel::receive_result() {
  ShardResult result;
  auto& [softmaxes, target_logits, drawn, logits] = result;
  receive_arrays(softmaxes, target_logits, drawn, logits);
  return result;
}

}  // namespace assay
