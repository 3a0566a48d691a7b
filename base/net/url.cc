#include "base/net/url.h"

#include <curl/curl.h>
#include <fmt/core.h>
#include <openssl/evp.h>

#include <cctype>
#include <memory>

#include "base/text.h"

namespace assay {
namespace {

using Url = std::unique_ptr<CURLU, decltype(&curl_url_cleanup)>;

// Null if it is malformed.
Url parse(const std::string& url) {
  Url parsed(curl_url(), curl_url_cleanup);
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) parsed.reset();
  return parsed;
}

std::string part_of(const Url& url, CURLUPart part) {
  char* text = nullptr;
  if (curl_url_get(url.get(), part, &text, CURLU_DEFAULT_PORT) != CURLUE_OK) return "";
  const std::unique_ptr<char, decltype(&curl_free)> owned(text, curl_free);
  return owned.get();
}

std::string percent_decode(const std::string& text) {
  const std::unique_ptr<char, decltype(&curl_free)> decoded(
      curl_easy_unescape(nullptr, text.c_str(), 0, nullptr), curl_free);
  return decoded.get();
}

std::string base64(const std::string& bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  return text;
}

}  // namespace

std::string origin_of(const std::string& url) {
  const Url parsed = parse(url);
  const std::string scheme = part_of(parsed, CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") return "";
  return to_lower(scheme + "://" + part_of(parsed, CURLUPART_HOST) + ":" + part_of(parsed, CURLUPART_PORT));
}

std::string printable_url(std::string_view url) {
  std::string text(url.substr(0, url.find_first_of("?#")));
  const size_t slashes = text.find("://");
  const size_t host = slashes == std::string::npos ? 0 : slashes + 3;
  const size_t at = text.rfind('@', text.find('/', host));
  if (at != std::string::npos && at >= host) text.erase(host, at + 1 - host);
  return text;
}

std::vector<std::string> secrets_in(const std::string& url) {
  const Url parsed = parse(url);
  const std::string user = part_of(parsed, CURLUPART_USER);
  const std::string password = part_of(parsed, CURLUPART_PASSWORD);
  std::vector<std::string> secrets;
  const auto add = [&](const std::string& secret) {
    if (!secret.empty()) secrets.insert(secrets.end(), {secret, percent_decode(secret)});
  };
  if (const std::string& secret = password.empty() ? user : password; !secret.empty()) {
    add(secret);
    secrets.push_back(base64(percent_decode(user + ":" + password)));  // as in the Authorization header
  }
  for (const std::string& pair : split(part_of(parsed, CURLUPART_QUERY), '&'))
    add(pair.substr(pair.find('=') + 1));
  return secrets;
}

std::string percent_encode(std::string_view text, std::string_view keep) {
  const std::string marks = "-._~" + std::string(keep);
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if ((byte < 0x80 && std::isalnum(byte) != 0) || marks.find(c) != std::string::npos) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", byte);
    }
  }
  return encoded;
}

}  // namespace assay
