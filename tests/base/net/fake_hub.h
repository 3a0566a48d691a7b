#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <mutex>
#include <string>

#include "tests/base/net/file_server.h"
#include "tests/support/fixtures.h"

namespace assay::testing {

// Answers as the Hugging Face Hub does: a small file by a relative redirect, and a *.safetensors file by a
// redirect to another host. While it lives, HF_ENDPOINT leads to it, HF_HOME and ASSAY_CACHE are fresh
// folders, and there is no token.
class FakeHub {
 public:
  using Files = std::map<std::string, std::string>;

  FakeHub();

  // `repository` is a model's id, or "datasets/" and a dataset's. Returns the new commit.
  std::string publish(const std::string& repository, const Files& files, const std::string& branch = "main");
  void gate(const std::string& repository, const std::string& token);
  void alias(const std::string& old_name, const std::string& repository);

  FileServer& server() { return server_; }
  FileServer& cdn() { return cdn_; }
  const std::filesystem::path& home() const { return home_.path(); }

 private:
  struct Repository {
    std::map<std::string, std::string> commit_by_revision;
    std::map<std::string, Files> files_by_commit;
    std::string token;
    std::string moved_to;
  };

  CannedResponse answer(const Request& request);
  CannedResponse redirect_to(const std::string& name, const std::string& content) const;

  TempFolder home_;
  std::list<ScopedVariable> variables_;
  std::mutex mutex_;
  std::map<std::string, Repository> repositories_;
  FileServer cdn_;
  FileServer server_;
};

}  // namespace assay::testing
