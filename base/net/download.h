#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "base/net/retry.h"

namespace assay {

struct Download {
  std::string url;  // http, https, or hf://datasets/OWNER/NAME[@REVISION]/PATH
  std::filesystem::path destination;
  std::string sha256;  // empty if unknown
  std::optional<int64_t> size;
  std::string token;           // by default none, or the Hub's for an hf:// URL
  std::string label;           // for the progress line; by default the destination's name
  std::filesystem::path lock;  // by default `<destination>.lock`
  std::optional<std::chrono::milliseconds> patience;  // by default the Hub's setting
  RetryPolicy retry;  // an attempt that gets further than any before does not count
};

// Makes the parent folders. The destination appears only when it is whole and checked; one that is there
// already and passes the checks is kept. An interrupted download goes on where it stopped, and two processes
// that want the same file fetch it once. Nothing is fetched while HF_HUB_OFFLINE is set.
void download(const Download& wanted);

}  // namespace assay
