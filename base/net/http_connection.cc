// The only file that includes Beast, whose parser is all that is taken from it.
#include "base/net/http_connection.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/beast/http/string_body.hpp>

#include "base/text.h"

namespace assay {
namespace {

namespace http = boost::beast::http;
using Clock = std::chrono::steady_clock;
using Parser = http::request_parser<http::string_body>;

constexpr size_t kHeaderBytes = 32 << 10;
constexpr auto kLingering = std::chrono::seconds(2);

bool is_ready(int socket, short event, Clock::time_point deadline) {
  pollfd watched{socket, event, 0};
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
  return left > 0 && TEMP_FAILURE_RETRY(::poll(&watched, 1, static_cast<int>(left))) > 0;
}

IncomingRequest refusal_for(const boost::beast::error_code& error, const HttpLimits& limits) {
  if (error == http::error::body_limit)
    return {.fault = 413, .reason = fmt::format("the body is over {} bytes", limits.body_bytes)};
  if (error == http::error::header_limit) return {.fault = 431, .reason = "the headers are too long"};
  return {.fault = 400, .reason = "this is not HTTP: " + error.message()};
}

IncomingRequest request_in(Parser::value_type message) {
  const std::string target(message.target());
  IncomingRequest request{std::string(message.method_string()),
                          target.substr(0, target.find('?')),
                          {},
                          std::move(message.body())};
  for (const auto& field : message)
    request.headers[to_lower(std::string(field.name_string()))] = std::string(field.value());
  return request;
}

}  // namespace

HttpConnection::HttpConnection(Descriptor socket, const HttpLimits& limits)
    : socket_(std::move(socket)), limits_(limits) {}

std::optional<IncomingRequest> HttpConnection::read() {
  status_ = 0;
  keeps_alive_ = is_streaming_ = false;
  wants_body_ = true;
  if (unread_.empty() && !receive(Clock::now() + limits_.patience)) return std::nullopt;
  const Deadline deadline = Clock::now() + limits_.patience;
  Parser parser;
  parser.header_limit(kHeaderBytes);
  parser.body_limit(limits_.body_bytes);
  while (!parser.is_done()) {
    const bool had_header = parser.is_header_done();
    boost::beast::error_code error = http::error::need_more;
    if (!unread_.empty()) {
      error.clear();
      unread_.erase(0, parser.put(boost::asio::buffer(unread_), error));
    }
    // The parser sets no limit to a chunk's own header, or to trailers.
    if (error == http::error::need_more && unread_.size() > kHeaderBytes) error = http::error::header_limit;
    if (error && error != http::error::need_more) return refusal_for(error, limits_);
    if (!had_header && parser.is_header_done() && !parser.is_done() &&
        boost::beast::iequals(parser.get()[http::field::expect], "100-continue"))
      write("HTTP/1.1 100 Continue\r\n\r\n");
    if (error && !receive(deadline))
      return IncomingRequest{.fault = 408, .reason = "the request did not come whole"};
  }
  takes_chunks_ = parser.get().version() >= 11;
  keeps_alive_ = takes_chunks_ && parser.keep_alive();
  wants_body_ = parser.get().method() != http::verb::head;
  return request_in(parser.release());
}

bool HttpConnection::receive(Deadline deadline) {
  const std::string bytes = is_ready(socket(), POLLIN, deadline) ? socket_.read_some() : "";
  unread_ += bytes;
  return !bytes.empty();
}

bool HttpConnection::write(std::string_view bytes) {
  while (!bytes.empty() && !abandonment_.stop_requested()) {
    const ssize_t count = is_ready(socket(), POLLOUT, Clock::now() + limits_.patience)
                              ? ::send(socket(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT)
                              : 0;
    if (count > 0) {
      bytes.remove_prefix(static_cast<size_t>(count));
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
      abandonment_.request_stop();
    }
  }
  return bytes.empty();
}

std::string HttpConnection::head(int status, std::string_view type, const HttpHeaders& more) {
  status_ = status;
  std::string text =
      fmt::format("HTTP/1.1 {} {}\r\nContent-Type: {}\r\nX-Content-Type-Options: nosniff\r\n", status,
                  std::string(http::obsolete_reason(http::int_to_status(status))), type);
  for (const auto& [name, value] : more) text += fmt::format("{}: {}\r\n", name, value);
  return keeps_alive_ ? text : text + "Connection: close\r\n";
}

void HttpConnection::respond(int status, std::string_view type, std::string_view body,
                             const HttpHeaders& more) {
  write(fmt::format("{}Content-Length: {}\r\n\r\n{}", head(status, type, more), body.size(),
                    wants_body_ ? body : ""));
}

bool HttpConnection::stream(std::string_view type, std::string_view bytes) {
  if (!std::exchange(is_streaming_, true))
    write(head(200, type, {{"Cache-Control", "no-cache"}}) +
          (takes_chunks_ ? "Transfer-Encoding: chunked\r\n\r\n" : "\r\n"));
  return bytes.empty() ||
         write(takes_chunks_ ? fmt::format("{:x}\r\n{}\r\n", bytes.size(), bytes) : std::string(bytes));
}

bool HttpConnection::finish() {
  if (is_streaming_ && takes_chunks_) write("0\r\n\r\n");
  if (keeps_alive_ && !abandonment_.stop_requested()) return true;
  // To close with bytes unread would reset the connection, and the client might lose its answer.
  ::shutdown(socket(), SHUT_WR);
  for (const Deadline deadline = Clock::now() + kLingering;
       !abandonment_.stop_requested() && receive(deadline);)
    unread_.clear();
  return false;
}

void HttpConnection::hang_up() const {
  abandonment().request_stop();
  ::shutdown(socket(), SHUT_RDWR);
}

}  // namespace assay
