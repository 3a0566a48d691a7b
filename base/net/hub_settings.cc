#include "base/net/hub_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/net/url.h"
#include "base/text.h"

namespace assay {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// No shell expands the tilde in a Dockerfile's or a CI job's variables.
std::optional<fs::path> path_variable(const char* name) {
  const std::optional<std::string> path = environment(name);
  if (path && path->starts_with("~/")) return environment("HOME").value_or(".") + path->substr(1);
  return path;
}

fs::path hub_home() { return path_variable("HF_HOME").value_or(user_cache_folder() / "huggingface"); }

std::chrono::seconds seconds_variable(const char* name, std::chrono::seconds fallback) {
  constexpr double kDay = 86'400;  // as good as for ever, and far from overflowing a clock
  const std::optional<std::string> text = environment(name);
  if (!text) return fallback;
  const double seconds = parse_real(*text).value_or(0);
  if (seconds <= 0) {
    throw bad_input({name}, excerpt(*text) + " is not a time", "Set it to a number of seconds, such as 30.");
  }
  return std::chrono::seconds(std::lround(std::clamp(seconds, 1.0, kDay)));
}

}  // namespace

std::string hub_endpoint() {
  std::string endpoint = environment("HF_ENDPOINT").value_or("https://huggingface.co");
  while (endpoint.ends_with('/')) endpoint.pop_back();
  if (origin_of(endpoint).empty()) {
    throw bad_input({"HF_ENDPOINT"}, excerpt(printable_url(endpoint)) + " is not an http or https URL",
                    "Set it to an address such as https://huggingface.co, or unset it.");
  }
  return endpoint;
}

std::string hub_token() {
  if (const auto token = environment("HF_TOKEN")) return std::string(strip(*token));
  try {
    return std::string(strip(read_file(path_variable("HF_TOKEN_PATH").value_or(hub_home() / "token"))));
  } catch (const Error&) {
    return "";  // there is none, or it is another user's in a shared HF_HOME
  }
}

bool hub_offline() {
  const std::string value = to_lower(environment("HF_HUB_OFFLINE").value_or(""));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

fs::path hub_cache_folder() { return path_variable("HF_HUB_CACHE").value_or(hub_home() / "hub"); }

std::chrono::seconds hub_lookup_patience() { return seconds_variable("HF_HUB_ETAG_TIMEOUT", 10s); }

std::chrono::seconds hub_download_patience() { return seconds_variable("HF_HUB_DOWNLOAD_TIMEOUT", 30s); }

std::string hub_file_url(std::string_view repository, std::string_view revision, std::string_view file) {
  return fmt::format("{}/{}/resolve/{}/{}", hub_endpoint(), percent_encode(repository, "/"),
                     percent_encode(revision), percent_encode(file, "/"));
}

std::string expand_hub_url(const std::string& url) {
  constexpr std::string_view kPrefix = "hf://datasets/";
  const auto malformed = [&] {
    return bad_input({url}, "this is not the address of a dataset's file",
                     "Write hf://datasets/OWNER/NAME/PATH or hf://datasets/OWNER/NAME@REVISION/PATH.");
  };
  if (!url.starts_with(kPrefix)) throw malformed();
  const std::vector<std::string> parts = split(url.substr(kPrefix.size()), '/');
  const auto is_unsound = [](const std::string& part) { return part.empty() || part == "." || part == ".."; };
  if (parts.size() < 3 || std::ranges::any_of(parts, is_unsound)) throw malformed();

  const size_t at = parts[1].find('@');
  const std::string name = parts[1].substr(0, at);
  std::string revision = at == std::string::npos ? "main" : parts[1].substr(at + 1);
  if (is_unsound(name) || is_unsound(revision)) throw malformed();

  // A slash in a revision is written %2F, or bare in the Hub's own refs/convert/parquet and refs/pr/N.
  auto path = parts.begin() + 2;
  if (revision == "refs" && parts.size() > 4) {
    revision = join({revision, parts[2], parts[3]}, "/");
    path += 2;
  }
  for (size_t slash = 0; (slash = revision.find("%2F")) != std::string::npos;)
    revision.replace(slash, 3, "/");
  return hub_file_url("datasets/" + parts[0] + "/" + name, revision, join({path, parts.end()}, "/"));
}

}  // namespace assay
