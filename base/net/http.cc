#include "base/net/http.h"

#include <curl/curl.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>

#include "base/files.h"
#include "base/net/url.h"
#include "base/text.h"

namespace assay {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using HeaderList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

constexpr int kMostRedirects = 10;
constexpr long kConnectSeconds = 8;  // outlasts the 5 s that the resolver gives a dead first name server
constexpr int kTickMilliseconds = 250;
constexpr size_t kLongestErrorBody = size_t{1} << 20;

constexpr const char* kCheckNetwork =
    "Check the address, the network and any proxy (HTTPS_PROXY, NO_PROXY), and repeat the command.";

// Lends this thread's handle and its pool of connections, and takes them back with no options set.
class Handle {
 public:
  Handle() {
    thread_local const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> kept(curl_easy_init(),
                                                                                curl_easy_cleanup);
    thread_local const std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> pool(curl_multi_init(),
                                                                                  curl_multi_cleanup);
    if (!kept || !pool) throw run_failure({}, "libcurl did not start", "Check libcurl's installation.");
    pool_ = pool.get();
    curl_ = kept.get();
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { curl_easy_reset(curl_); }

  template <class T>
  void set(CURLoption option, T value) const {
    curl_easy_setopt(curl_, option, value);
  }

  template <class T>
  T get(CURLINFO info) const {
    T value{};
    curl_easy_getinfo(curl_, info, &value);
    return value;
  }

  // As `curl_easy_perform`, which cannot be woken while it waits.
  CURLcode perform(const std::stop_token& cancel) const {
    const std::stop_callback wake(cancel, [this] { curl_multi_wakeup(pool_); });
    curl_multi_add_handle(pool_, curl_);
    int running = 0;
    while (!cancel.stop_requested() && curl_multi_perform(pool_, &running) == CURLM_OK && running > 0)
      curl_multi_poll(pool_, nullptr, 0, kTickMilliseconds, nullptr);
    int queued = 0;
    const CURLMsg* done = curl_multi_info_read(pool_, &queued);
    const CURLcode code = done != nullptr ? done->data.result : CURLE_ABORTED_BY_CALLBACK;
    curl_multi_remove_handle(pool_, curl_);
    return code;
  }

 private:
  CURLM* pool_;
  CURL* curl_;
};

// One request and its response, as libcurl's callbacks see them.
struct Exchange {
  const HttpRequest& request;
  const Handle& handle;
  HttpResponse response;
  Clock::time_point last_heard = Clock::now();
  bool hung_up = false;
  std::exception_ptr thrown;  // an exception must not unwind through libcurl
};

size_t on_header(char* data, size_t /*one*/, size_t size, Exchange* exchange) {
  exchange->last_heard = Clock::now();
  HttpResponse& response = exchange->response;
  const std::string_view line(data, size);
  if (line.starts_with("HTTP/")) {
    response.status = static_cast<int>(exchange->handle.get<long>(CURLINFO_RESPONSE_CODE));
    response.headers.clear();  // those of a proxy, or of "100 Continue"
  } else if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
    response.headers[to_lower(line.substr(0, colon))] = strip(line.substr(colon + 1));
  }
  return size;
}

size_t on_body(char* data, size_t /*one*/, size_t size, Exchange* exchange) {
  HttpResponse& response = exchange->response;
  try {
    if (response.ok() && exchange->request.receive) {
      exchange->hung_up = !exchange->request.receive(response, {data, size});
    } else {
      response.body.append(data, size);
      if (response.body.size() > kMostAnswerBytes) {
        throw run_failure({printable_url(exchange->request.url)},
                          fmt::format("the answer has more than the limit of {} MiB", kMostAnswerBytes >> 20),
                          "Check the address.");
      }
      exchange->hung_up = !response.ok() && response.body.size() > kLongestErrorBody;
    }
  } catch (...) {
    exchange->thrown = std::current_exception();
    exchange->hung_up = true;
  }
  exchange->last_heard = Clock::now();
  return exchange->hung_up ? 0 : size;
}

// Called at every tick while nothing arrives. Anything but 0 ends the exchange.
int on_tick(Exchange* exchange, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return Clock::now() - exchange->last_heard > exchange->request.patience ? 1 : 0;
}

// libcurl reads every proxy variable but the upper-case HTTP_PROXY, and none of the certificate variables.
void apply_environment(const Handle& handle, const std::string& url) {
  if (origin_of(url).starts_with("http:") && !environment("http_proxy")) {
    if (const auto proxy = environment("HTTP_PROXY")) handle.set(CURLOPT_PROXY, proxy->c_str());
  }
  // From the most general to the most specific, which wins.
  for (const char* name : {"SSL_CERT_DIR", "SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"}) {
    const std::optional<std::string> path = environment(name);
    if (!path) continue;
    std::error_code ignored;
    const bool folder =
        name == std::string_view("SSL_CERT_DIR") || std::filesystem::is_directory(*path, ignored);
    handle.set(folder ? CURLOPT_CAPATH : CURLOPT_CAINFO, path->c_str());
    handle.set(folder ? CURLOPT_PROXY_CAPATH : CURLOPT_PROXY_CAINFO, path->c_str());
  }
}

HeaderList header_list(const HttpRequest& request, const std::string& url) {
  HttpHeaders headers = request.headers;
  headers.emplace("accept-encoding", "identity");  // sizes and ranges then count the file's own bytes
  if (!request.token.empty() && origin_of(url) == origin_of(request.url)) {
    headers["authorization"] = "Bearer " + request.token;
  }
  HeaderList list(nullptr, curl_slist_free_all);
  for (const auto& [name, value] : headers) {
    if (value.find_first_of("\r\n") != std::string::npos) {
      throw bad_input({printable_url(url)}, fmt::format("the {} header would hold a line break", name),
                      "Check the token or the setting that it comes from.");
    }
    list.reset(curl_slist_append(list.release(), fmt::format("{}: {}", name, value).c_str()));
  }
  return list;
}

void record_breakdown(Exchange& exchange, CURLcode code, std::string_view detail) {
  const bool cancelled = exchange.request.cancel.stop_requested();
  if (code == CURLE_ABORTED_BY_CALLBACK) detail = cancelled ? "it was cancelled" : "the server fell silent";
  if (detail.empty()) detail = curl_easy_strerror(code);
  const bool untrusted = code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
  const bool unresolved = code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_RESOLVE_PROXY ||
                          (code == CURLE_OPERATION_TIMEDOUT && detail.starts_with("Resolving"));
  exchange.response.hopeless = untrusted || unresolved || cancelled;
  exchange.response.breakdown = run_failure(
      {printable_url(exchange.request.url)}, fmt::format("the connection failed ({})", detail),
      untrusted ? "Name your network's certificates in REQUESTS_CA_BUNDLE, CURL_CA_BUNDLE or SSL_CERT_FILE; "
                  "the first that is set counts."
                : kCheckNetwork);
}

// A redirect comes back with its location made absolute.
HttpResponse send_to(const std::string& url, const HttpRequest& request, Clock::duration spent) {
  const HeaderList headers = header_list(request, url);
  std::array<char, CURL_ERROR_SIZE> detail{};
  const Handle handle;
  Exchange exchange{request, handle, {.url = url}};

  handle.set(CURLOPT_URL, url.c_str());
  handle.set(CURLOPT_USERAGENT, "assay");
  handle.set(CURLOPT_HTTPHEADER, headers.get());
  handle.set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (request.method == "HEAD") {
    handle.set(CURLOPT_NOBODY, 1L);
  } else if (request.method != "GET") {
    handle.set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    handle.set(CURLOPT_POSTFIELDS, request.body.data());
  }
  apply_environment(handle, url);

  handle.set(CURLOPT_NOSIGNAL, 1L);
  handle.set(CURLOPT_QUICK_EXIT, 1L);  // or a time-out would still wait for a stuck name lookup
  handle.set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  if (request.time_limit) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(*request.time_limit - spent);
    handle.set(CURLOPT_TIMEOUT_MS, static_cast<long>(std::max(left, 1ms).count()));
  }

  handle.set(CURLOPT_ERRORBUFFER, detail.data());
  handle.set(CURLOPT_HEADERFUNCTION, on_header);
  handle.set(CURLOPT_HEADERDATA, &exchange);
  handle.set(CURLOPT_WRITEFUNCTION, on_body);
  handle.set(CURLOPT_WRITEDATA, &exchange);
  handle.set(CURLOPT_XFERINFOFUNCTION, on_tick);
  handle.set(CURLOPT_XFERINFODATA, &exchange);
  handle.set(CURLOPT_NOPROGRESS, 0L);

  const CURLcode code = handle.perform(request.cancel);
  if (exchange.thrown) std::rethrow_exception(exchange.thrown);
  if (code != CURLE_OK && !exchange.hung_up) record_breakdown(exchange, code, detail.data());

  HttpResponse& response = exchange.response;
  if (const char* target = handle.get<char*>(CURLINFO_REDIRECT_URL)) response.headers["location"] = target;
  if (response.headers.contains("retry-after")) {
    response.retry_after = std::max(0s, std::chrono::seconds(handle.get<curl_off_t>(CURLINFO_RETRY_AFTER)));
  }
  return std::move(response);
}

bool leads_on(const HttpRequest& request, const HttpResponse& response) {
  return !response.breakdown && response.status / 100 == 3 && response.headers.contains("location") &&
         !response.headers.contains(request.final_header);
}

}  // namespace

std::string HttpResponse::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

// Redirects are followed here and not by libcurl, so that each hop gets its own proxy and its own headers.
HttpResponse send(const HttpRequest& request) {
  const Place place{printable_url(request.url)};
  if (origin_of(request.url).empty()) {
    throw bad_input(place, "this is not an http or https URL",
                    "Give a whole address, such as https://host/path, with any space written as %20.");
  }
  const Clock::time_point start = Clock::now();
  HttpResponse response = send_to(request.url, request, 0s);
  for (int hops = 0; leads_on(request, response); ++hops) {
    const std::string target = response.header("location");
    if (hops == kMostRedirects || origin_of(target).empty()) {
      const char* why = hops == kMostRedirects ? "the redirects do not end" : "it is not http or https";
      response.hopeless = true;
      response.breakdown =
          run_failure(place, fmt::format("a redirect to {} is refused: {}", printable_url(target), why),
                      "Check the address, or ask whoever runs the server.");
    } else {
      response = send_to(target, request, Clock::now() - start);
    }
  }
  return response;
}

size_t allow_senders(size_t threads) {
  // A connection, and a pair of sockets each to wake the thread and to hear of a name's lookup.
  constexpr rlim_t kFilesEach = 5;
  constexpr rlim_t kOtherFiles = 64;
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::clamp<rlim_t>(kOtherFiles + kFilesEach * threads, limit.rlim_cur, limit.rlim_max);
  ::setrlimit(RLIMIT_NOFILE, &limit);
  return std::clamp<size_t>((std::max(limit.rlim_cur, kOtherFiles) - kOtherFiles) / kFilesEach, 1, threads);
}

Error failure_of(const HttpRequest& request, const HttpResponse& response) {
  if (response.breakdown) return *response.breakdown;
  const Place place{printable_url(request.url)};
  const auto problem = [&](std::string_view what) {
    return fmt::format("{} (HTTP {})", what, response.status);
  };
  switch (response.status) {
    case 401:
    case 403:
      return bad_input(place, problem("the server refuses access"),
                       request.token.empty() ? "Check the address. If it is private, it needs a token."
                                             : "Check the address, and that your token may read it.");
    case 404:
    case 410: return bad_input(place, problem("the server has no such file"), "Check the address.");
    case 407:
      return bad_input(place, problem("the proxy refuses access"),
                       "Give its user and password in the proxy variable: http://USER:PASSWORD@HOST:PORT.");
    case 429:
      return run_failure(place, problem("the server has had too many requests"),
                         "Wait a few minutes and repeat the command.");
    default: return run_failure(place, problem("the server failed"), "Repeat the command later.");
  }
}

}  // namespace assay
