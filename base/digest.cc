#include "base/digest.h"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/error.h"
#include "base/files.h"

namespace assay {
namespace {

class Sha256 {
 public:
  Sha256() {
    if (!context_ || EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1) {
      throw run_failure({}, "OpenSSL offers no SHA-256", "Check OpenSSL's configuration on this machine.");
    }
  }

  void add(const void* data, size_t size) { EVP_DigestUpdate(context_.get(), data, size); }

  std::string finish() {
    std::array<unsigned char, 32> digest{};
    EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
    std::string hex;
    for (const unsigned char byte : digest) hex += fmt::format("{:02x}", byte);
    return hex;
  }

 private:
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

}  // namespace

std::string sha256(std::string_view bytes) {
  Sha256 hash;
  hash.add(bytes.data(), bytes.size());
  return hash.finish();
}

std::string sha256_of_file(const std::filesystem::path& path) {
  constexpr size_t kBlock = size_t{16} << 20;  // the most of a checkpoint that is resident at once
  const MappedFile file(path);
  Sha256 hash;
  for (size_t done = 0; done < file.bytes().size(); done += kBlock) {
    hash.add(file.bytes().data() + done, std::min(kBlock, file.bytes().size() - done));
    file.release_pages();
  }
  return hash.finish();
}

}  // namespace assay
