#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

struct pcre2_real_code_8;

namespace assay::tokenizer {

// A range of bytes in some text.
struct Span {
  size_t begin;
  size_t end;
};

// A regular expression written for Oniguruma, the reference's engine, and run by PCRE2. Where the two read
// the same syntax differently, it is translated or refused.
class Pattern {
 public:
  Pattern(std::string_view expression, Place place);

  // Replaces `matches` with all those in the text, which must be well-formed UTF-8.
  void find_all(std::string_view text, std::vector<Span>& matches) const;

 private:
  Place place_;
  std::shared_ptr<pcre2_real_code_8> code_;
  bool has_machine_code_ = false;
};

// An expression that matches just this text.
std::string escape_literal(std::string_view text);

}  // namespace assay::tokenizer
