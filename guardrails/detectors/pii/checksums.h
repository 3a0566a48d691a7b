#pragma once

#include <initializer_list>
#include <string_view>

namespace assay::guard::pii {

bool passes_luhn(std::string_view digits);
bool passes_verhoeff(std::string_view digits);
// Whether there is a weight for each digit, and the modulus divides their weighted sum.
bool passes_weights(std::string_view digits, std::initializer_list<int> weights, int modulus);
// Of an IBAN's letters and digits, in either case.
bool passes_mod97(std::string_view iban);

// Of Bitcoin addresses. The second takes Bech32m too.
bool passes_base58check(std::string_view address);
bool passes_bech32(std::string_view address);

}  // namespace assay::guard::pii
