#include "engine/hub/hub_client.h"

#include <fmt/core.h>

#include "base/net/hub_settings.h"
#include "base/net/retry.h"
#include "base/net/url.h"
#include "base/text.h"

namespace assay {
namespace {

// Several times what a distant Hub needs, yet short enough that a dead network does not feel like a hang.
constexpr std::chrono::seconds kBriefTime{2};

// The Hub describes a file on its redirect to the place that stores it, so there is no need to go further.
HttpRequest head_request(const ModelId& id, const std::string& file, std::string final_header) {
  return {.url = hub_file_url(id.repository, id.revision, file),
          .method = "HEAD",
          .token = hub_token(),
          .patience = hub_lookup_patience(),
          .final_header = std::move(final_header)};
}

HttpResponse ask(HttpRequest request, Effort effort) {
  if (effort == Effort::brief) request.time_limit = kBriefTime;
  return effort == Effort::persistent ? send_with_retries(request, {}) : send(request);
}

bool is_answer(const HttpResponse& response) {
  return !response.breakdown && (response.status / 100 == 2 || response.status / 100 == 3);
}

Error refusal(const ModelId& id, const HttpRequest& request, const HttpResponse& response) {
  const Place place{id.repository};
  const std::string code = response.header("x-error-code");
  const std::string page = printable_url(hub_endpoint()) + "/" + id.repository;
  if (code == "GatedRepo") {
    return bad_input(place, "this model is gated",
                     request.token.empty()
                         ? fmt::format("Ask for access at {}, and put your token in HF_TOKEN.", page)
                         : fmt::format("Ask for access at {}; the token in use does not have it.", page));
  }
  if (code == "RevisionNotFound") {
    return bad_input(place, "the model has no revision " + excerpt(id.revision),
                     fmt::format("Choose a branch, a tag or a commit from {}.", page));
  }
  if (response.status != 401 && response.status != 403 && response.status != 404) {
    const Error failure = failure_of(request, response);
    return {failure.fault(), failure.place(), failure.problem(),
            failure.remedy() + " To use only what is cached, set HF_HUB_OFFLINE=1."};
  }
  // The Hub does not tell a private model from a missing one, and a mirror may not say what is missing.
  const bool doubt_revision = code.empty() && id.revision != "main";
  return bad_input(place,
                   fmt::format("there is no such folder, and the Hub offers no such model{} (HTTP {})",
                               doubt_revision ? " at revision " + excerpt(id.revision) : "", response.status),
                   request.token.empty() ? "Check the spelling. A private model needs your token in HF_TOKEN."
                                         : "Check the spelling, and that your token (HF_TOKEN) is valid and "
                                           "may read the model.");
}

Error unusable(const HttpRequest& request, std::string_view what, std::string_view value) {
  return run_failure({printable_url(request.url)},
                     fmt::format("the server gives no usable {} (it gives {})", what, excerpt(value)),
                     "Check that HF_ENDPOINT is a Hugging Face Hub, and that no proxy answers in its place.");
}

std::string etag_of(const HttpResponse& response) {
  std::string etag = response.header(response.headers.contains("x-linked-etag") ? "x-linked-etag" : "etag");
  if (etag.starts_with("W/")) etag.erase(0, 2);
  std::erase(etag, '"');
  return etag;
}

}  // namespace

std::string ask_commit(const ModelId& id, Effort effort) {
  // Any file would do, since the Hub names the commit even for a missing one. Mirrors do not.
  const HttpRequest request = head_request(id, "config.json", "x-repo-commit");
  const HttpResponse response = ask(request, effort);
  if (!is_answer(response) && response.header("x-error-code") != "EntryNotFound") {
    throw refusal(id, request, response);
  }
  std::string commit = response.header("x-repo-commit");
  if (!is_commit_hash(commit) || (is_commit_hash(id.revision) && commit != id.revision)) {
    throw unusable(request, "commit", commit);
  }
  return commit;
}

std::optional<RemoteFile> ask_file(const ModelId& id, const std::string& file, Effort effort) {
  const HttpRequest request = head_request(id, file, "x-linked-size");
  const HttpResponse response = ask(request, effort);
  const std::string code = response.header("x-error-code");
  if (response.status == 404 && (code.empty() || code == "EntryNotFound")) return std::nullopt;
  if (!is_answer(response)) throw refusal(id, request, response);

  const bool linked = response.headers.contains("x-linked-size");
  RemoteFile remote{request.url, etag_of(response),
                    parse_integer(response.header(linked ? "x-linked-size" : "content-length"))};
  if (!is_blob_name(remote.etag)) throw unusable(request, "ETag", remote.etag);
  return remote;
}

}  // namespace assay
