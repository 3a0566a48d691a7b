#include "tests/base/net/file_server.h"

#include <fmt/core.h>
#include <deque>
#include <mutex>
#include <thread>

#include "base/digest.h"
#include "base/text.h"
#include "tests/base/net/loopback.h"

namespace assay::testing {

std::string Request::header(const std::string& name) const {
  return headers.contains(name) ? headers.at(name) : "";
}

CannedResponse file_reply(const Request& request, const std::string& content) {
  CannedResponse reply{.headers = {{"etag", '"' + sha256(content) + '"'}}, .body = content};
  const std::string range = request.header("range");
  if (range.empty()) return reply;
  const size_t start = std::stoul(range.substr(range.find('=') + 1));
  if (start >= content.size()) return {.status = 416};
  reply.status = 206;
  reply.headers["content-range"] = fmt::format("bytes {}-{}/{}", start, content.size() - 1, content.size());
  reply.body.erase(0, start);
  return reply;
}

struct FileServer::State {
  CannedResponse choose_reply(const Request& request) {
    const std::scoped_lock lock(mutex);
    log.push_back(request);
    if (next.empty()) return (handlers.contains(request.path) ? handlers[request.path] : others)(request);
    const Handler handler = next.front();
    next.pop_front();
    return handler(request);
  }

  void answer(const httplib::Request& in, httplib::Response& out) {
    // Or httplib would cut the range out of the reply a second time.
    const_cast<httplib::Request&>(in).ranges.clear();
    Request request{in.method, in.path, {}, in.body};
    for (const auto& [name, value] : in.headers) request.headers[to_lower(name)] = value;

    const CannedResponse reply = choose_reply(request);
    out.status = reply.status;
    for (const auto& [name, value] : reply.headers) out.set_header(name, value);
    if (!reply.cut_after) {
      if (reply.stall) loopback.stopping.wait(false);
      out.body = reply.body;
      return;
    }
    out.set_content_provider(reply.body.size(), "application/octet-stream",
                             [this, reply, cut = *reply.cut_after](size_t, size_t, httplib::DataSink& sink) {
                               sink.write(reply.body.data(), cut);
                               if (reply.stall) loopback.stopping.wait(false);
                               return false;
                             });
  }

  std::mutex mutex;
  std::map<std::string, Handler> handlers;
  Handler others = [](const Request&) { return CannedResponse{.status = 404}; };
  std::deque<Handler> next;
  std::vector<Request> log;
  Loopback loopback{std::bind_front(&State::answer, this)};  // last, so that it stops first
};

FileServer::FileServer() : state_(std::make_unique<State>()) {}

FileServer::~FileServer() = default;

std::string FileServer::url(std::string_view path) const {
  return state_->loopback.url() + std::string(path);
}

void FileServer::serve(const std::string& path, std::string content) {
  handle(path, [file = std::move(content)](const Request& request) { return file_reply(request, file); });
}

void FileServer::handle(const std::string& path, Handler handler) {
  const std::scoped_lock lock(state_->mutex);
  state_->handlers[path] = std::move(handler);
}

void FileServer::handle_others(Handler handler) {
  const std::scoped_lock lock(state_->mutex);
  state_->others = std::move(handler);
}

void FileServer::handle_next(Handler handler) {
  const std::scoped_lock lock(state_->mutex);
  state_->next.push_back(std::move(handler));
}

void FileServer::reply_next(CannedResponse reply) {
  handle_next([canned = std::move(reply)](const Request&) { return canned; });
}

std::vector<Request> FileServer::requests() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->log;
}

void FileServer::forget_requests() {
  const std::scoped_lock lock(state_->mutex);
  state_->log.clear();
}

}  // namespace assay::testing
