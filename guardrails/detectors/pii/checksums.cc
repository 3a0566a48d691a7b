#include "guardrails/detectors/pii/checksums.h"

#include <array>
#include <cstdint>
#include <string>

#include "base/digest.h"
#include "guardrails/detectors/pii/scanning.h"

namespace assay::guard::pii {
namespace {

// In the symmetries of a pentagon: 0 to 4 are its rotations, and 5 to 9 its reflections.
int dihedral_product(int left, int right) {
  const int turn = (left < 5 ? left + right : left - right + 10) % 5;
  return (left < 5) == (right < 5) ? turn : turn + 5;
}

std::string raw_sha256(std::string_view bytes) {
  const std::string hex = sha256(bytes);
  std::string digest;
  for (size_t at = 0; at < hex.size(); at += 2)
    digest += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
  return digest;
}

}  // namespace

bool passes_luhn(std::string_view digits) {
  int sum = 0;
  for (size_t i = 0; i < digits.size(); ++i) {
    const int term = (digits[digits.size() - 1 - i] - '0') * (i % 2 == 0 ? 1 : 2);
    sum += term > 9 ? term - 9 : term;
  }
  return sum % 10 == 0;
}

bool passes_verhoeff(std::string_view digits) {
  constexpr std::array kPermutation = {1, 5, 7, 6, 2, 8, 3, 0, 9, 4};  // of order 8
  int product = 0;
  for (size_t i = 0; i < digits.size(); ++i) {
    int digit = digits[digits.size() - 1 - i] - '0';
    for (size_t turn = 0; turn < i % 8; ++turn) digit = kPermutation[digit];
    product = dihedral_product(product, digit);
  }
  return product == 0;
}

bool passes_weights(std::string_view digits, std::initializer_list<int> weights, int modulus) {
  if (digits.size() != weights.size()) return false;
  int sum = 0;
  for (size_t i = 0; const int weight : weights) sum += weight * (digits[i++] - '0');
  return sum % modulus == 0;
}

bool passes_mod97(std::string_view iban) {
  int remainder = 0;
  for (size_t i = 0; i < iban.size(); ++i) {
    const char symbol = lower(iban[(i + 4) % iban.size()]);
    remainder = (is_digit(symbol) ? remainder * 10 + symbol - '0' : remainder * 100 + symbol - 'a' + 10) % 97;
  }
  return remainder == 1;
}

bool passes_base58check(std::string_view address) {
  constexpr std::string_view kAlphabet = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
  constexpr size_t kPayload = 21;  // a version and a hash
  constexpr size_t kCheck = 4;
  std::string bytes(kPayload + kCheck, '\0');
  for (const char symbol : address) {
    size_t carry = kAlphabet.find(symbol);
    if (carry == kNowhere) return false;
    for (size_t i = bytes.size(); i-- > 0; carry >>= 8) {
      carry += kAlphabet.size() * static_cast<unsigned char>(bytes[i]);
      bytes[i] = static_cast<char>(carry);
    }
    if (carry != 0) return false;
  }
  return raw_sha256(raw_sha256(bytes.substr(0, kPayload))).starts_with(bytes.substr(kPayload));
}

bool passes_bech32(std::string_view address) {
  constexpr std::string_view kAlphabet = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
  constexpr std::array<uint32_t, 5> kGenerator = {0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3};
  constexpr uint32_t kBech32m = 0x2bc830a3;
  uint32_t residue = 1;
  const auto feed = [&](size_t symbol) {
    const uint32_t top = residue >> 25;
    residue = (residue & 0x1ffffff) << 5 ^ static_cast<uint32_t>(symbol);
    for (size_t bit = 0; bit < kGenerator.size(); ++bit) residue ^= (top >> bit & 1) * kGenerator[bit];
  };
  const std::string_view network = address.substr(0, address.find('1'));
  for (const char letter : network) feed(lower(letter) >> 5);
  feed(0);
  for (const char letter : network) feed(lower(letter) & 31);
  for (size_t at = network.size() + 1; at < address.size(); ++at) {
    const size_t symbol = kAlphabet.find(lower(address[at]));
    if (symbol == kNowhere) return false;
    feed(symbol);
  }
  return residue == 1 || residue == kBech32m;
}

}  // namespace assay::guard::pii
