#include "base/net/download.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/files.h"
#include "base/log.h"
#include "base/net/hub_settings.h"
#include "base/net/partial_file.h"
#include "base/net/url.h"
#include "base/text.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

bool on_hub(const Download& wanted) { return wanted.url.starts_with("hf://"); }

std::string label_of(const Download& wanted) {
  return wanted.label.empty() ? wanted.destination.filename().string() : wanted.label;
}

// How the file differs from the one that is wanted, if it does.
std::optional<std::string> flaw_in(const fs::path& file, const Download& wanted) {
  const auto size = static_cast<int64_t>(fs::file_size(file));
  if (wanted.size && size != *wanted.size) {
    return fmt::format("it has {} bytes, not {}", with_commas(size), with_commas(*wanted.size));
  }
  if (wanted.sha256.empty()) return std::nullopt;
  const std::string digest = sha256_of_file(file);
  if (digest == to_lower(wanted.sha256)) return std::nullopt;
  return fmt::format("its SHA-256 is {}, not {}", digest, wanted.sha256);
}

bool is_in_place(const Download& wanted) {
  std::error_code ignored;
  return fs::is_regular_file(wanted.destination, ignored) && !flaw_in(wanted.destination, wanted);
}

// Which bytes of the whole file a response holds.
struct Extent {
  int64_t start = 0;  // -1 if the server's word on it cannot be read
  int64_t total = 0;  // 0 if unknown
};

Extent extent_of(const HttpResponse& response) {
  if (response.status != 206) return {0, parse_integer(response.header("content-length")).value_or(0)};
  const std::string range = response.header("content-range");  // "bytes 100-999/1000"
  const size_t start = range.find(' ') + 1;
  return {parse_integer(range.substr(start, range.find('-') - start)).value_or(-1),
          parse_integer(range.substr(range.find('/') + 1)).value_or(0)};
}

// Equal for two responses only if they are parts of the same file. Empty if the server gives no way to tell.
std::string version_of(const HttpRequest& request, const HttpResponse& response) {
  std::string mark = response.header("etag");
  if (mark.empty() || mark.starts_with("W/")) mark = response.header("last-modified");
  if (mark.empty()) return "";
  return sha256(fmt::format("{}\n{}\n{}", request.url, mark, extent_of(response).total));
}

std::string megabytes(int64_t bytes) { return fmt::format("{:.1f} MB", static_cast<double>(bytes) / 1e6); }

// The requests that fill a partial file.
class Transfer {
 public:
  Transfer(const Download& wanted, PartialFile& partial) : wanted_(wanted), partial_(partial) {
    request_.url = on_hub(wanted) ? expand_hub_url(wanted.url) : wanted.url;
    request_.token = on_hub(wanted) && wanted.token.empty() ? hub_token() : wanted.token;
    request_.patience = wanted.patience.value_or(hub_download_patience());
  }

  // Returns once the server has no more to give.
  void run() {
    Backoff backoff(wanted_.retry);
    int64_t furthest = partial_.size();
    for (HttpResponse response = attempt(); !response.ok(); response = attempt()) {
      if (partial_.size() > furthest) backoff.reset();
      furthest = std::max(furthest, partial_.size());
      if (!backoff.wait_after(request_, response)) throw explain(response);
    }
  }

  // Whether the file is made of more than one response.
  bool resumed() const { return resumed_; }

 private:
  HttpResponse attempt() {
    // Bytes of no known version are worth keeping only if a digest will vouch for the whole.
    if (partial_.version().empty() && wanted_.sha256.empty()) partial_.restart();
    if (partial_.size() > 0) {
      if (std::optional<HttpResponse> response = fetch_from(partial_.size())) return *response;
      partial_.restart();
    }
    if (std::optional<HttpResponse> response = fetch_from(0)) return *response;
    throw run_failure({printable_url(wanted_.url)}, "the server sent a part when asked for the whole",
                      "Check any proxy on the way, or ask whoever runs the server.");
  }

  // Nothing if the server's answer does not continue the bytes so far.
  std::optional<HttpResponse> fetch_from(int64_t offset) {
    ProgressLine progress(label_of(wanted_));
    std::optional<bool> fits;
    int64_t total = 0;
    const auto begin = [&](const HttpResponse& head) {
      fits = accept(head);
      total = wanted_.size.value_or(extent_of(head).total);
    };

    HttpRequest request = request_;
    if (offset > 0) request.headers["range"] = fmt::format("bytes={}-", offset);
    request.receive = [&](const HttpResponse& head, std::string_view bytes) {
      if (!fits) begin(head);
      if (fits == false) return false;
      partial_.append(bytes);
      const int64_t done = partial_.size();
      progress.update(done, total, megabytes(done) + (total > 0 ? " of " + megabytes(total) : ""));
      return done <= wanted_.size.value_or(done);
    };

    HttpResponse response = send(request);
    if (response.ok() && !fits) begin(response);  // it had no body
    if (fits == false) return std::nullopt;
    if (response.status == 416 && offset > 0) {
      // Nothing lies past the offset: the file is whole already, or it has shrunk. Only a digest can tell.
      if (wanted_.sha256.empty()) return std::nullopt;
      resumed_ = true;
      return HttpResponse{.status = 200};
    }
    if (response.ok() && response.status == 206 && partial_.size() < extent_of(response).total) {
      response.breakdown = run_failure({printable_url(wanted_.url)}, "the server sent only a part",
                                       "Repeat the command; it goes on from there.");
    }
    return response;
  }

  // Readies the partial file for this response's body, if that belongs in it.
  bool accept(const HttpResponse& head) {
    const int64_t start = extent_of(head).start;
    const std::string version = version_of(request_, head);
    resumed_ = start != 0;
    if (resumed_) {
      return start == partial_.size() && (partial_.version().empty() || partial_.version() == version);
    }
    partial_.restart(version);
    return true;
  }

  Error explain(const HttpResponse& response) const {
    Error failure = failure_of(request_, response);
    if (!on_hub(wanted_) || (response.status != 401 && response.status != 403)) return failure;
    return bad_input(failure.place(), failure.problem(),
                     "Check the dataset's name. If it is gated or private, get access on its page and put "
                     "your token in HF_TOKEN.");
  }

  const Download& wanted_;
  PartialFile& partial_;
  HttpRequest request_;
  bool resumed_ = false;
};

void fetch(const Download& wanted) {
  PartialFile partial(wanted.destination);
  Transfer transfer(wanted, partial);
  // If a resumed file is wrong, its old bytes may be to blame: it gets one more try, from the start.
  for (bool first = true;; first = false) {
    transfer.run();
    const std::optional<std::string> flaw = flaw_in(partial.path(), wanted);
    if (!flaw) break;
    partial.restart();
    if (first && transfer.resumed()) continue;
    throw run_failure({printable_url(wanted.url)}, "the download was discarded because " + *flaw,
                      "Repeat the command. If this happens again, the file has changed at its source or a "
                      "proxy alters it.");
  }
  partial.publish();
}

}  // namespace

void download(const Download& wanted) {
  if (is_in_place(wanted)) return;
  if (hub_offline()) {
    throw bad_input({printable_url(wanted.url)}, "it is not on disk, and HF_HUB_OFFLINE forbids downloads",
                    fmt::format("Unset HF_HUB_OFFLINE, or put the file at {}.", wanted.destination.string()));
  }
  const fs::path lock_path = wanted.lock.empty() ? fs::path(wanted.destination) += ".lock" : wanted.lock;
  try {
    make_folders(fs::absolute(wanted.destination).parent_path());
    make_folders(fs::absolute(lock_path).parent_path());
  } catch (const Error& error) {
    throw Error(error.fault(), error.place(), error.problem(),
                error.remedy() + " Models go under HF_HOME, and datasets under ASSAY_CACHE.");
  }

  AppendFile lock(lock_path);
  if (!lock.try_lock()) {
    log_info(label_of(wanted) + ": waiting for another process that is downloading it");
    lock.lock();
  }
  if (!is_in_place(wanted)) fetch(wanted);
  // Safe only after success: whoever gets a lock from now on, old or new, finds the file and writes nothing.
  std::error_code ignored;
  fs::remove(lock_path, ignored);
}

}  // namespace assay
