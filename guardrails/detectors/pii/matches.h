// The scanners of personal data. Each works from an anchor and reads only the text near it, so that what it
// finds does not depend on where a scan began.
#pragma once

#include <string_view>
#include <vector>

#include "guardrails/detectors/views.h"

namespace assay::guard::pii {

enum class Type {
  credit_card,
  iban,
  us_ssn,
  us_npi,
  ca_sin,
  aba_routing,
  uk_nhs,
  es_nif,
  pl_pesel,
  au_tfn,
  in_aadhaar,
  crypto,
  email,
  phone,
  ip_address,
  mac_address,
  url,
  person,
  location,
  organization,
  harmless,  // known to be none of these, so that no part of it is taken for one
};

// A score ranks the evidence. It is not a probability.
constexpr double kChecked = 1;         // a checksum holds
constexpr double kDistinctive = 0.85;  // little else has this shape
constexpr double kLikely = 0.65;       // a common shape, with a word or a grouping that speaks for it
constexpr double kPossible = 0.3;      // the shape alone, which is under the default threshold

struct Match {
  Type type;
  TextSpan span;
  double score;
};

using Matches = std::vector<Match>;

void find_numbers(std::string_view text, Matches& matches);   // cards, national numbers and phones
void find_accounts(std::string_view text, Matches& matches);  // IBANs and Bitcoin addresses
void find_network_addresses(std::string_view text, Matches& matches);
void find_emails(std::string_view text, Matches& matches);
void find_urls(std::string_view text, Matches& matches);

}  // namespace assay::guard::pii
