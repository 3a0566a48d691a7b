#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "base/error.h"
#include "engine/hub/hub_cache.h"
#include "engine/hub/hub_client.h"
#include "engine/hub/names.h"

namespace assay {

struct FileLookup {
  std::optional<std::filesystem::path> path;
  std::optional<Error> doubt;  // if there is no path only because the Hub could not be asked: why not
};

// One commit of a model on the Hub: decides when the cache will do and when to ask. Thread-safe.
class HubModel {
 public:
  explicit HubModel(const ModelId& id);

  const std::string& commit() const { return pinned_.revision; }
  FileLookup look_up(const std::string& file);

 private:
  std::string resolve(const ModelId& id);
  std::optional<Error> why_not_ask(const std::string& file);
  std::filesystem::path fetch(const std::string& file, const RemoteFile& remote) const;

  HubCache cache_;
  ModelId pinned_;
  bool fell_back_ = false;  // the Hub did not answer in time when the revision was resolved

  std::mutex outage_mutex_;
  std::optional<Error> outage_;  // it failed again after that, and is asked no more
};

}  // namespace assay
