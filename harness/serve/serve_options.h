#pragma once

#include <cstddef>
#include <string>

namespace assay {

struct ServeOptions {
  std::string host = "127.0.0.1";
  int port = 8000;
  std::string key;
  size_t streams = 64;  // answered at once
  size_t queue = 256;   // that may wait for those
  size_t body_bytes = size_t{2} << 20;
};

}  // namespace assay
