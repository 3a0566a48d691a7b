#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/hub/names.h"

// Questions to the Hub. Its refusals are Fault::input; getting no usable answer is Fault::run.
namespace assay {

enum class Effort {
  brief,       // one short attempt, for when there is something to fall back on
  single,      // one attempt
  persistent,  // with retries
};

struct RemoteFile {
  std::string url;
  std::string etag;  // fit to name a blob; for a large file it is the SHA-256
  std::optional<int64_t> size;
};

std::string ask_commit(const ModelId& id, Effort effort);

// Nothing if the revision has no such file.
std::optional<RemoteFile> ask_file(const ModelId& id, const std::string& file, Effort effort);

}  // namespace assay
