#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "base/net/http.h"
#include "base/value.h"

namespace assay {

// A server's address and key. Nothing else knows the secrets, so whatever the server says passes through
// here.
class Endpoint {
 public:
  Endpoint(const std::string& url, const std::vector<std::string>& key_variables,
           std::chrono::milliseconds patience);

  // With its /v1, and with no secret.
  const std::string& base() const { return base_; }

  // A POST, or a GET if the body is null. The path follows the base, and begins with a slash.
  HttpRequest request(std::string_view path, const Value& body, std::stop_token cancel = {}) const;

  // The server's words for a message: short, on one line, and with no secret.
  std::string quote(std::string_view words) const;
  // A model's text. Short secrets stay, since a placeholder key such as "none" is also a word of an answer.
  std::string without_secrets(std::string_view text) const;

  // What to do if the server refuses access.
  const std::string& access_remedy() const { return access_remedy_; }

 private:
  std::string hide(std::string_view text, size_t shortest) const;

  std::string root_;  // the base, with any user and password
  std::string query_;
  std::string base_;
  std::string key_;
  std::string access_remedy_;
  std::vector<std::string> secrets_;  // the longest first
  std::chrono::milliseconds patience_;
};

}  // namespace assay
