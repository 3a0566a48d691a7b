#include "tests/base/net/fake_hub.h"

#include "base/digest.h"
#include "base/net/url.h"

namespace assay::testing {
namespace {

constexpr std::string_view kResolve = "/resolve/";

CannedResponse refusal(int status, const std::string& code) { return {status, {{"x-error-code", code}}}; }

// Stands in for Git's SHA-1.
std::string git_hash(const std::string& content) { return sha256(content).substr(0, 40); }

}  // namespace

FakeHub::FakeHub() {
  variables_.emplace_back("HF_ENDPOINT", server_.url());
  variables_.emplace_back("HF_HOME", home().string());
  variables_.emplace_back("ASSAY_CACHE", (home() / "assay").string());
  for (const char* name : {"HF_HUB_CACHE", "HF_TOKEN", "HF_TOKEN_PATH"}) {
    variables_.emplace_back(name, std::nullopt);
  }
  server_.handle_others([this](const Request& request) { return answer(request); });
}

std::string FakeHub::publish(const std::string& repository, const Files& files, const std::string& branch) {
  for (const auto& [name, content] : files) {
    cdn_.serve("/" + sha256(content), content);
    server_.handle("/api/resolve-cache/" + git_hash(content), [file = content](const Request& request) {
      CannedResponse reply = file_reply(request, file);
      reply.headers["etag"] = '"' + git_hash(file) + '"';
      return reply;
    });
  }
  const std::scoped_lock lock(mutex_);
  Repository& stored = repositories_[repository];
  std::string commit = git_hash(repository + std::to_string(stored.files_by_commit.size()));
  stored.commit_by_revision[branch] = commit;
  stored.commit_by_revision[commit] = commit;
  stored.files_by_commit[commit] = files;
  return commit;
}

void FakeHub::gate(const std::string& repository, const std::string& token) {
  const std::scoped_lock lock(mutex_);
  repositories_[repository].token = token;
}

void FakeHub::alias(const std::string& old_name, const std::string& repository) {
  const std::scoped_lock lock(mutex_);
  repositories_[old_name].moved_to = repository;
}

CannedResponse FakeHub::answer(const Request& request) {
  const std::scoped_lock lock(mutex_);
  const size_t split = request.path.find(kResolve);
  const auto found = repositories_.find(request.path.substr(1, split - 1));
  if (split == std::string::npos || found == repositories_.end()) return refusal(401, "RepoNotFound");
  const Repository& repository = found->second;
  if (!repository.moved_to.empty()) {
    return {307, {{"location", percent_encode("/" + repository.moved_to + request.path.substr(split), "/")}}};
  }
  if (!repository.token.empty() && request.header("authorization") != "Bearer " + repository.token) {
    return refusal(request.header("authorization").empty() ? 401 : 403, "GatedRepo");
  }

  const std::string rest = request.path.substr(split + kResolve.size());
  for (const auto& [revision, commit] : repository.commit_by_revision) {
    if (!rest.starts_with(revision + "/")) continue;
    const Files& files = repository.files_by_commit.at(commit);
    const auto file = files.find(rest.substr(revision.size() + 1));
    CannedResponse reply =
        file == files.end() ? refusal(404, "EntryNotFound") : redirect_to(file->first, file->second);
    reply.headers["x-repo-commit"] = commit;
    return reply;
  }
  return refusal(404, "RevisionNotFound");
}

CannedResponse FakeHub::redirect_to(const std::string& name, const std::string& content) const {
  if (!name.ends_with(".safetensors")) {
    return {307,
            {{"location", "/api/resolve-cache/" + git_hash(content)},
             {"x-linked-etag", '"' + git_hash(content) + '"'}}};
  }
  return {302,
          {{"location", cdn_.url("/" + sha256(content) + "?signature=secret")},
           {"x-linked-etag", '"' + sha256(content) + '"'},
           {"x-linked-size", std::to_string(content.size())}}};
}

}  // namespace assay::testing
