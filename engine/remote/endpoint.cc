#include "engine/remote/endpoint.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/files.h"
#include "base/json.h"
#include "base/net/url.h"
#include "base/text.h"

namespace assay {
namespace {

constexpr size_t kShortestRealSecret = 8;
constexpr size_t kLongestQuote = 240;

// Not every base ends in its version: /v1beta/openai.
bool names_a_version(const std::string& url) {
  const std::vector<std::string> steps = split(url, '/');
  constexpr int kBeforePath = 3;  // the scheme, nothing, the host
  return std::ssize(steps) > kBeforePath &&
         std::any_of(steps.begin() + kBeforePath, steps.end(), [](const std::string& step) {
           return step.starts_with('v') && std::isdigit(static_cast<unsigned char>(step[1])) != 0;
         });
}

std::string root_of(std::string url) {
  url.erase(url.find_last_not_of('/') + 1);
  for (const std::string_view path : {"/chat/completions", "/completions"}) {
    if (url.ends_with(path)) url.resize(url.size() - path.size());
  }
  return names_a_version(url) ? url : url + "/v1";
}

}  // namespace

Endpoint::Endpoint(const std::string& url, const std::vector<std::string>& key_variables,
                   std::chrono::milliseconds patience)
    : secrets_(secrets_in(url)), patience_(patience) {
  // Not shown, since there is no telling which part of a malformed URL is its password.
  if (origin_of(url).empty()) {
    throw bad_input({"--model"}, "this is not a well-formed http or https URL",
                    "Give the server's base, such as http://localhost:8000/v1.");
  }
  const std::string address = url.substr(0, url.find('#'));
  query_ = address.substr(std::min(address.size(), address.find('?')));
  root_ = root_of(address.substr(0, address.find('?')));
  base_ = printable_url(root_);

  access_remedy_ = key_variables.empty() ? "Check the address."
                                         : fmt::format("Put its key in {}.", join(key_variables, " or "));
  for (const std::string& variable : key_variables) {
    key_ = strip(environment(variable.c_str()).value_or(""));
    if (key_.empty()) continue;
    access_remedy_ = fmt::format("Check that the key in {} is for this server and this model.", variable);
    secrets_.push_back(key_);
    break;
  }
  // There is room for one of the two in a request, and the URL's is surely meant for this server.
  if (base_ != root_) {
    key_.clear();
    access_remedy_ = "Check the user and the password in the URL.";
  }
  std::erase(secrets_, "");
  std::ranges::sort(secrets_, std::greater(), &std::string::size);
}

HttpRequest Endpoint::request(std::string_view path, const Value& body, std::stop_token cancel) const {
  HttpRequest request{.url = fmt::format("{}{}{}", root_, path, query_),
                      .token = key_,
                      .patience = patience_,
                      .cancel = std::move(cancel)};
  if (!body.is_null()) {
    request.method = "POST";
    request.headers["content-type"] = "application/json";
    request.body = to_json(body);
  }
  return request;
}

std::string Endpoint::quote(std::string_view words) const {
  const std::string hidden = hide(strip(words), 1);
  std::string line;
  size_t offset = 0;
  while (offset < hidden.size() && line.size() < kLongestQuote) {
    const char32_t code_point = next_code_point(hidden, offset);
    const bool control = code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0);
    append_code_point(line, control ? U' ' : code_point);
  }
  return offset < hidden.size() ? line + "..." : line;
}

std::string Endpoint::without_secrets(std::string_view text) const { return hide(text, kShortestRealSecret); }

std::string Endpoint::hide(std::string_view text, size_t shortest) const {
  std::string shown;
  while (!text.empty()) {
    const auto secret = std::ranges::find_if(
        secrets_, [&](const std::string& one) { return one.size() >= shortest && text.starts_with(one); });
    const bool found = secret != secrets_.end();
    shown += found ? "***" : text.substr(0, 1);
    text.remove_prefix(found ? secret->size() : 1);
  }
  return shown;
}

}  // namespace assay
