#include "tests/reports/html/browser.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"

namespace assay::testing {
namespace {

constexpr int kPatienceMilliseconds = 60'000;

void require(bool holds, const std::string& problem) {
  if (!holds) throw std::runtime_error(problem);
}

const Value& at(const Value& map, std::string_view key) {
  const Value* value = map.find(key);
  if (!value) throw std::runtime_error("Chromium answered " + to_json(map));
  return *value;
}

// Chromium reads commands from descriptor 3 and answers on 4.
pid_t spawn(std::vector<std::string> arguments, int socket) {
  std::vector<char*> pointers(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int descriptor : {3, 4}) posix_spawn_file_actions_adddup2(&actions, socket, descriptor);
  for (const int descriptor : {1, 2})
    posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_WRONLY, 0);
  pid_t process = 0;
  const int failure = posix_spawn(&process, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  require(failure == 0, "could not start " + arguments[0]);
  return process;
}

}  // namespace

std::optional<std::filesystem::path> find_chromium() {
  for (const char* name : {"google-chrome", "chromium", "chromium-browser"}) {
    for (const std::filesystem::path folder : split(environment("PATH").value_or(""), ':')) {
      if (::access((folder / name).c_str(), X_OK) == 0) return folder / name;
    }
  }
  return std::nullopt;
}

Browser::Browser(const std::filesystem::path& program) {
  std::array<int, 2> ends{};
  require(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0, "no socket pair");
  socket_ = ends[0];
  // Its sandbox does not start as root or in most containers. No name resolves, so it reaches no host.
  process_ =
      spawn({program, "--headless", "--remote-debugging-pipe", "--no-sandbox", "--disable-gpu",
             "--disable-dev-shm-usage", "--no-first-run", "--disable-background-networking",
             "--disable-component-update", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
             "--no-startup-window", "--user-data-dir=" + (folder_ / "profile").string()},
            ends[1]);
  ::close(ends[1]);
  const Value target = at(call("Target.createTarget", {{"url", "about:blank"}}), "targetId");
  session_ = at(call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}}), "sessionId").text();
  for (const char* method : {"Page.enable", "Runtime.enable", "Log.enable", "Network.enable"}) call(method);
}

// It quits when its commands end.
Browser::~Browser() {
  ::close(socket_);
  ::waitpid(process_, nullptr, 0);
}

void Browser::open(std::string_view html) {
  url_ = "file://" + folder_.write("page" + std::to_string(calls_) + ".html", html).string();
  has_loaded_ = false;
  call("Page.navigate", {{"url", url_}});
  while (!has_loaded_) note(receive());
}

Value Browser::evaluate(const std::string& javascript) {
  const Value reply =
      call("Runtime.evaluate", {{"expression", javascript}, {"returnByValue", true}, {"awaitPromise", true}});
  require(!reply.find("exceptionDetails"), javascript + " threw " + to_json(reply));
  const Value* value = at(reply, "result").find("value");
  return value ? *value : Value();
}

Value Browser::call(std::string_view method, Value::Map parameters) {
  Value::Map command = {{"id", ++calls_}, {"method", method}, {"params", std::move(parameters)}};
  if (!session_.empty()) command.emplace_back("sessionId", session_);
  const std::string bytes = to_json(command) + '\0';
  require(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes),
          "Chromium has gone");
  while (true) {
    const Value message = receive();
    if (message.find("id")) return at(message, "result");
    note(message);
  }
}

Value Browser::receive() {
  while (unread_.find('\0') == std::string::npos) {
    pollfd readable{.fd = socket_, .events = POLLIN};
    require(::poll(&readable, 1, kPatienceMilliseconds) == 1, "Chromium is silent");
    std::array<char, 1 << 16> buffer{};
    const ssize_t count = ::read(socket_, buffer.data(), buffer.size());
    require(count > 0, "Chromium has gone");
    unread_.append(buffer.data(), count);
  }
  const size_t end = unread_.find('\0');
  Value message = parse_json(std::string_view(unread_).substr(0, end), {"Chromium"});
  unread_.erase(0, end + 1);
  return message;
}

void Browser::note(const Value& event) {
  const std::string& method = at(event, "method").text();
  if (method == "Page.loadEventFired") {
    has_loaded_ = true;
  } else if (method == "Network.requestWillBeSent") {
    const std::string& url = at(at(at(event, "params"), "request"), "url").text();
    if (url != url_ && !url.starts_with("data:")) complaints_.push_back("a request for " + url);
  } else if (method == "Runtime.exceptionThrown" || method == "Runtime.consoleAPICalled" ||
             method == "Log.entryAdded") {
    complaints_.push_back(to_json(event));
  }
}

}  // namespace assay::testing
