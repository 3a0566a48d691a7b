#include "reports/html/document.h"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <span>

#include "base/embedded.h"
#include "base/json.h"
#include "base/text.h"

namespace assay {

std::span<const EmbeddedFile> web_files();

namespace {

std::string joined_files(std::string_view extension) {
  std::string text;
  for (const auto& [name, content] : web_files()) {
    if (name.ends_with(extension)) text += content;
  }
  return text;
}

// An inline module can import no other. Joined into one, they need not.
std::string without_imports(std::string_view modules) {
  std::vector<std::string> lines = split(modules, '\n');
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("import "); });
  return join(lines, "\n");
}

// As a Content-Security-Policy names the one script or style that it allows.
std::string hash_of(std::string_view source) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(source.data()), source.size(), digest.data());
  std::array<unsigned char, 2 * digest.size()> base64{};
  const int length = EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
  return "sha256-" + std::string(base64.begin(), base64.begin() + length);
}

// With no `<` in it, nothing can end the element or open a comment. JSON has one only inside a string.
void append_data(std::string& page, std::string_view id, std::string_view json) {
  page += fmt::format(R"(<script type="text/plain" id="{}">)", id);
  for (size_t at = json.find('<'); at != std::string_view::npos; at = json.find('<')) {
    page.append(json.substr(0, at)).append("\\u003c");
    json.remove_prefix(at + 1);
  }
  page.append(json).append("</script>\n");
}

}  // namespace

std::string html_document(const Value& overview, std::string_view items) {
  const std::string style = joined_files(".css");
  const std::string script = without_imports(joined_files(".js"));
  std::string page = fmt::format(fmt::runtime(joined_files(".html")), fmt::arg("style", style),
                                 fmt::arg("style_hash", hash_of(style)), fmt::arg("script", script),
                                 fmt::arg("script_hash", hash_of(script)));
  append_data(page, "overview-data", to_json(overview));
  page.reserve(page.size() + items.size() + items.size() / 16);
  append_data(page, "item-data", items);
  return page;
}

}  // namespace assay
