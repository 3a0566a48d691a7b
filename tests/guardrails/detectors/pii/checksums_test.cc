#include "guardrails/detectors/pii/checksums.h"

#include <gtest/gtest.h>

#include <string>

namespace assay::guard::pii {
namespace {

// The valid values are python-stdnum's, or the standards' own examples.
void expect_only_this_passes(bool (*passes)(std::string_view), const std::string& valid) {
  EXPECT_TRUE(passes(valid)) << valid;
  for (size_t at = 0; at < valid.size(); ++at) {
    if (valid[at] < '0' || valid[at] > '9') continue;
    for (char digit = '0'; digit <= '9'; ++digit) {
      std::string mistyped = valid;
      mistyped[at] = digit;
      EXPECT_EQ(passes(mistyped), mistyped == valid) << mistyped;
    }
  }
}

TEST(Checksums, CatchEveryWrongDigit) {
  for (const char* valid : {"4111111111111111", "213112345678904"})
    expect_only_this_passes(passes_luhn, valid);
  for (const char* valid : {"2363", "234567890124", "987654321096"})
    expect_only_this_passes(passes_verhoeff, valid);
  for (const char* valid : {"DE89370400440532013000", "fr1420041010050500013m02606"})
    expect_only_this_passes(passes_mod97, valid);
  for (const char* valid : {"1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa", "3J98t1WpEZ73CNmQviecrnyiWrnqRhWNLy"})
    expect_only_this_passes(passes_base58check, valid);
  for (const char* valid :
       {"bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4", "BC1QW508D6QEJXTDG4Y5R3ZARVARY0C5XW7KV8F3T4",
        "bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqzk5jj0"})
    expect_only_this_passes(passes_bech32, valid);
}

}  // namespace
}  // namespace assay::guard::pii
