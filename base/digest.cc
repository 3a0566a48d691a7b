#include "base/digest.h"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/error.h"
#include "base/files.h"

namespace assay {
namespace {

using Digest = std::array<unsigned char, 32>;

std::string in_hexadecimal(const Digest& digest) { return fmt::format("{:02x}", fmt::join(digest, "")); }

Error no_sha256() {
  return run_failure({}, "OpenSSL offers no SHA-256", "Check OpenSSL's configuration on this machine.");
}

const unsigned char* data_of(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

class Sha256 {
 public:
  Sha256() {
    if (!context_ || EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1) throw no_sha256();
  }

  void add(const void* data, size_t size) { EVP_DigestUpdate(context_.get(), data, size); }

  std::string finish() {
    Digest digest{};
    EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
    return in_hexadecimal(digest);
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

std::string keyed_sha256(std::string_view key, std::string_view bytes) {
  Digest digest{};
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), data_of(bytes), bytes.size(),
           digest.data(), nullptr) == nullptr)
    throw no_sha256();
  return in_hexadecimal(digest);
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), data_of(bytes),
                  static_cast<int>(bytes.size()));
  return text;
}

}  // namespace assay
