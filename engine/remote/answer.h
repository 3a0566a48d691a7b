// What servers say, read leniently: each adds fields of its own, and leaves others out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/value.h"

namespace assay {

// Null, empty or nothing if the member is absent or of another kind.
const Value& member_of(const Value& map, std::string_view key);
std::string text_in(const Value& map, std::string_view key);
std::optional<int64_t> count_in(const Value& map, std::string_view key);
const Value::List& list_in(const Value& map, std::string_view key);

const Value& first_choice(const Value& answer);

struct Usage {
  int64_t prompt_tokens = 0;
  int64_t cached_tokens = 0;  // of the prompt's
  int64_t completion_tokens = 0;
};

std::optional<Usage> usage_in(const Value& answer);

// One event of a streamed reply, or the whole of an unstreamed one, from either API. Any part may be empty.
struct Chunk {
  std::string text;
  std::string reasoning;
  std::string finish_reason;
  std::optional<Usage> usage;  // so far

  bool ran_out_of_tokens() const { return finish_reason.ends_with("length"); }
};

Chunk read_chunk(const Value& answer);

bool is_error(const Value& answer);
std::string error_message(const Value& answer);

}  // namespace assay
