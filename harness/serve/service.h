#pragma once

#include <memory>

#include "base/net/http_connection.h"
#include "guardrails/audit.h"
#include "harness/serve/meters.h"
#include "harness/serve/screen.h"
#include "harness/serve/upstream.h"

namespace assay {

// The routes of `assay serve`. Many threads use it at once.
class Service {
 public:
  // The policy and the log may be null.
  Service(const ServeOptions& options, std::unique_ptr<Upstream> upstream,
          std::shared_ptr<const guard::Policy> policy, std::unique_ptr<guard::AuditLog> audit);

  void handle(const IncomingRequest& request, HttpConnection& client);

 private:
  struct Route;

  static const Route* route_of(std::string_view path);
  void dispatch(const Route* route, const IncomingRequest& request, HttpConnection& client);
  void expect_access(const IncomingRequest& request) const;

  void health(const IncomingRequest& request, HttpConnection& client);
  void metrics(const IncomingRequest& request, HttpConnection& client);
  void models(const IncomingRequest& request, HttpConnection& client);
  void check(const IncomingRequest& request, HttpConnection& client);
  void complete(const IncomingRequest& request, HttpConnection& client);

  void answer_behind_rails(const Call& call, const Upstream::Sink& sink, const std::stop_token& cancel);
  Witness witness_for(std::string request);

  std::string key_;
  std::unique_ptr<Upstream> upstream_;
  std::shared_ptr<const guard::Policy> policy_;
  std::unique_ptr<guard::AuditLog> audit_;
  Admission admission_;
  Meters meters_;
};

}  // namespace assay
