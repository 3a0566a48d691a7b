// What the words around a value say that it is.
#pragma once

#include <cstdint>
#include <string_view>

#include "guardrails/detectors/views.h"

namespace assay::guard::pii {

enum class Cue {
  none,
  filler,  // may stand between a label and its value: "number is"
  phone,
  contact,  // weaker: "reach", "office"
  card,
  ssn,
  npi,
  sin,
  routing,
  nhs,
  nif,
  pesel,
  tfn,
  aadhaar,
  network,
  version,
  reference,  // an order, a parcel, a book
  amount,
  street,
};

struct Context {
  Cue label = Cue::none;  // of the last word before the value, fillers aside
  Cue unit = Cue::none;   // of the word right after it
  uint32_t nearby = 0;    // a bit for each cue

  bool has(Cue cue) const { return (nearby >> static_cast<int>(cue) & 1) != 0; }
};

// It reads 48 bytes before the span and 24 after, and the rest of the words that those end in.
Context context_of(std::string_view text, TextSpan span);

}  // namespace assay::guard::pii
