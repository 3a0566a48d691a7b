#include "engine/hub/hub_model.h"

#include <fmt/core.h>

#include "base/log.h"
#include "base/net/download.h"
#include "base/net/hub_settings.h"
#include "base/text.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr const char* kGoOnline =
    "Unset HF_HUB_OFFLINE to download it, or set HF_HOME to a cache that holds it.";

void warn_of_fallback(const ModelId& id, const std::string& commit, std::string_view reason) {
  log_warning(fmt::format("{}: using the cached commit {} for {}, because {}", id.repository,
                          commit.substr(0, 12), excerpt(id.revision), reason));
}

}  // namespace

HubModel::HubModel(const ModelId& id) : cache_(id.repository), pinned_(id) { pinned_.revision = resolve(id); }

std::string HubModel::resolve(const ModelId& id) {
  const std::optional<std::string> cached = cache_.commit_of(id.revision);
  if (cached && (hub_offline() || *cached == id.revision)) return *cached;
  if (hub_offline()) {
    throw bad_input({id.repository},
                    fmt::format("there is no such folder, revision {} is not cached in {}, and "
                                "HF_HUB_OFFLINE is set",
                                excerpt(id.revision), cache_.root().string()),
                    kGoOnline);
  }

  std::string latest;
  try {
    latest = ask_commit(id, cached ? Effort::brief : Effort::persistent);
  } catch (const Error& error) {
    if (!cached || error.fault() != Fault::run) throw;
    warn_of_fallback(id, *cached, "the Hub cannot be reached: " + error.problem());
    fell_back_ = true;
    return *cached;
  }
  if (latest == cached || cache_.note_revision(id.revision, latest) || cache_.commit_of(latest) || !cached) {
    return latest;
  }
  warn_of_fallback(id, *cached, "the cache is read-only and lacks the newer " + latest.substr(0, 12));
  return *cached;
}

FileLookup HubModel::look_up(const std::string& file) {
  if (std::optional<fs::path> path = cache_.find(commit(), file)) return {std::move(path)};
  if (cache_.is_known_absent(commit(), file)) return {};
  if (std::optional<Error> obstacle = why_not_ask(file)) return {.doubt = std::move(obstacle)};

  std::optional<RemoteFile> remote;
  try {
    remote = ask_file(pinned_, file, fell_back_ ? Effort::single : Effort::persistent);
  } catch (const Error& error) {
    if (!fell_back_ || error.fault() != Fault::run) throw;
    const std::scoped_lock lock(outage_mutex_);
    outage_ = error;
  }
  if (remote) return {fetch(file, *remote)};
  if (std::optional<Error> obstacle = why_not_ask(file)) return {.doubt = std::move(obstacle)};
  cache_.note_absent(commit(), file);
  return {};
}

std::optional<Error> HubModel::why_not_ask(const std::string& file) {
  const Place place{pinned_.repository};
  const std::string problem = excerpt(file) + " is not cached, and ";
  if (hub_offline()) return bad_input(place, problem + "HF_HUB_OFFLINE is set", kGoOnline);
  const std::scoped_lock lock(outage_mutex_);
  if (!outage_) return std::nullopt;
  return run_failure(place, problem + outage_->problem(), outage_->remedy());
}

fs::path HubModel::fetch(const std::string& file, const RemoteFile& remote) const {
  // Another commit may have brought the blob, and it was checked then.
  if (std::error_code ignored; !fs::exists(cache_.blob(remote.etag), ignored)) {
    download({.url = remote.url,
              .destination = cache_.blob(remote.etag),
              .sha256 = is_sha256(remote.etag) ? remote.etag : "",
              .size = remote.size,
              .token = hub_token(),
              .label = pinned_.repository + "/" + file,
              .lock = cache_.lock(remote.etag)});
  }
  return cache_.link(commit(), file, remote.etag);
}

}  // namespace assay
