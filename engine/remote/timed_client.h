#pragma once

#include <string>

#include "engine/remote/dialect.h"

namespace assay {

// Times a server's replies. A request gets one attempt, since a retry would hide what is being measured.
class TimedClient {
 public:
  // Makes a few short requests, to find how the server likes to be asked.
  TimedClient(const std::string& url, const RemoteOptions& options);

  ModelIdentity identity() const;

  // On the caller's thread; any number may call at once. If the server gives no usage, a chunk counts as a
  // token, and the prompt as none.
  TimedReply ask(const std::string& prompt, size_t output_tokens) const;

 private:
  Server server_;
  ServedModel served_;
  Dialect dialect_;
};

}  // namespace assay
