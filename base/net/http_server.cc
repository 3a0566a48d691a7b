#include "base/net/http_server.h"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <thread>
#include <vector>

namespace assay {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kTickMilliseconds = 20;
// A new client gets this long to send its request before another may take its place.
constexpr auto kLeastWelcome = std::chrono::milliseconds(500);

void switch_on(int socket, int level, int option) {
  const int on = 1;
  ::setsockopt(socket, level, option, &on, sizeof on);
}

Descriptor listen_at(const std::string& host, int port) {
  const Place place{fmt::format("{}:{}", host, port)};
  const addrinfo hints{.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int failure = ::getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found);
      failure != 0)
    throw bad_input(place, fmt::format("cannot listen here: {}", ::gai_strerror(failure)),
                    "Give --host an address of this machine.");
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> address(found, ::freeaddrinfo);
  Descriptor listener(::socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  switch_on(listener.number(), SOL_SOCKET, SO_REUSEADDR);
  if (::bind(listener.number(), address->ai_addr, address->ai_addrlen) != 0 ||
      ::listen(listener.number(), SOMAXCONN) != 0)
    throw bad_input(place, "cannot listen here: " + std::generic_category().message(errno),
                    "Choose another --port or --host.");
  return listener;
}

std::pair<std::string, std::string> host_and_port(const Descriptor& socket) {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  ::getsockname(socket.number(), address, &size);
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  ::getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                NI_NUMERICHOST | NI_NUMERICSERV);
  return {host.data(), port.data()};
}

}  // namespace

// Only the server's own thread closes a socket, and after its client's thread has ended, so no number is used
// twice.
struct HttpServer::Client {
  enum class State { waiting, answering, gone };

  Client(Descriptor socket, const HttpLimits& limits) : connection(std::move(socket), limits) {}
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { connection.hang_up(); }

  void serve(const Handler& handler) {
    for (bool goes_on = true; goes_on;) {
      std::optional<IncomingRequest> request = connection.read();
      if (!request || !leave_waiting(State::answering)) break;
      handler(*request, connection);
      request.reset();
      goes_on = connection.finish();
      waiting_since = Clock::now();
      state = State::waiting;
    }
    state = State::gone;
  }

  bool leave_waiting(State next) {
    State expected = State::waiting;
    return state.compare_exchange_strong(expected, next);
  }

  HttpConnection connection;
  std::atomic<State> state = State::waiting;
  std::atomic<Clock::time_point> waiting_since = Clock::now();
  std::jthread thread;  // last, so that it ends first
};

HttpServer::HttpServer(const std::string& host, int port, const HttpLimits& limits)
    : limits_(limits), listener_(listen_at(host, port)) {}

HttpServer::~HttpServer() = default;

std::string HttpServer::url() const {
  const auto [host, port] = host_and_port(listener_);
  return fmt::format("http://{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]", port);
}

bool HttpServer::is_loopback() const {
  const std::string host = host_and_port(listener_).first;
  return host.starts_with("127.") || host == "::1";
}

void HttpServer::run(const Handler& handler, const std::function<bool()>& should_stop,
                     std::chrono::milliseconds grace) {
  while (!should_stop()) {
    if (watch()) admit(handler);
  }
  listener_.close();
  for (const Clock::time_point end = Clock::now() + grace; !clients_.empty() && Clock::now() < end; watch()) {
    for (Client& client : clients_) client.leave_waiting(Client::State::gone);
  }
  for (const Client& client : clients_) client.connection.hang_up();
  clients_.clear();
}

// One tick. Returns whether a new client is there.
bool HttpServer::watch() {
  clients_.remove_if([](const Client& client) { return client.state == Client::State::gone; });
  std::vector<pollfd> watched = {{listener_.number(), POLLIN, 0}};
  for (const Client& client : clients_) {
    const bool matters =
        client.state == Client::State::answering && !client.connection.abandonment().stop_requested();
    watched.push_back({matters ? client.connection.socket() : -1, POLLRDHUP, 0});
  }
  if (::poll(watched.data(), watched.size(), kTickMilliseconds) <= 0) return false;
  for (size_t i = 0; const Client& client : clients_) {
    if (watched[++i].revents != 0) client.connection.abandonment().request_stop();
  }
  return watched.front().revents != 0;
}

// At the limit a client is left in the system's queue, until there is room or its own patience ends.
void HttpServer::admit(const Handler& handler) {
  const int socket = make_room() ? ::accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC) : -1;
  if (socket < 0) return std::this_thread::sleep_for(std::chrono::milliseconds(kTickMilliseconds));
  switch_on(socket, IPPROTO_TCP, TCP_NODELAY);
  Client& client = clients_.emplace_back(Descriptor(socket), limits_);
  try {
    client.thread = std::jthread([&] { client.serve(handler); });
  } catch (const std::system_error&) {
    clients_.pop_back();
  }
}

bool HttpServer::make_room() {
  if (clients_.size() < limits_.connections) return true;
  const auto since = [](const Client& client) {
    return client.state == Client::State::waiting ? client.waiting_since.load() : Clock::time_point::max();
  };
  const auto idlest = std::ranges::min_element(clients_, {}, since);
  if (since(*idlest) > Clock::now() - kLeastWelcome || !idlest->leave_waiting(Client::State::gone))
    return false;
  clients_.erase(idlest);
  return true;
}

}  // namespace assay
