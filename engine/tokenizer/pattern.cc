#include "engine/tokenizer/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

#include "base/ascii.h"
#include "base/text.h"

namespace assay::tokenizer {
namespace {

constexpr std::string_view kPunctuation = R"( !"#$%&'()*+,-./:;<=>?@[\]^_`{|}~)";

// Rewrites an expression from Oniguruma's dialect to PCRE2's. Plain mistakes are left for PCRE2 to report.
class Translator {
 public:
  Translator(std::string_view expression, const Place& place) : rest_(expression), place_(place) {}

  std::string translate() && {
    while (!rest_.empty()) {
      if (rest_.front() == '\\' && rest_.size() > 1) {
        escape();
      } else if (in_class_) {
        class_member();
      } else {
        syntax();
      }
    }
    return std::move(translated_);
  }

 private:
  void escape() {
    const char letter = rest_[1];
    const size_t close = rest_.substr(2).starts_with('{') ? rest_.find('}') : std::string_view::npos;
    if (is_among(letter, "sS")) {
      // PCRE2's own \s also takes U+180E, which has not been whitespace since Unicode 6.3.
      replace(2, letter == 's' ? R"(\p{White_Space})" : R"(\P{White_Space})");
    } else if (is_among(letter, "pPx") && close != std::string_view::npos) {
      // A property is a category, of one or two letters, or a script, which PCRE2 widens unless told not to.
      const bool is_script = letter != 'x' && close > std::string_view(R"(\p{Lu)").size();
      copy(3);
      if (is_script) translated_ += "sc:";
      copy(close - 2);
    } else if (is_among(letter, "dDfnrtAzZ") || is_among(letter, kPunctuation)) {
      copy(2);
    } else {
      refuse(2);
    }
  }

  void class_member() {
    // Only Oniguruma nests and intersects classes.
    if (rest_.starts_with('[') || rest_.starts_with("&&")) refuse(2);
    in_class_ = rest_.front() != ']';
    copy(1);
  }

  void syntax() {
    // To Oniguruma these mean a repeated count, a count from zero, and that a dot matches a line feed.
    for (const std::string_view differs : {"}+", "{,", "(?m"}) {
      if (rest_.starts_with(differs)) refuse(differs.size());
    }
    in_class_ = rest_.front() == '[';
    copy(1);
  }

  void copy(size_t size) { replace(size, rest_.substr(0, size)); }

  void replace(size_t size, std::string_view with) {
    translated_ += with;
    rest_.remove_prefix(size);
  }

  [[noreturn]] void refuse(size_t size) const {
    throw bad_input(place_, "the pattern has " + excerpt(rest_.substr(0, size)) + ", which is not supported",
                    R"(Write it with plain classes, groups, look-arounds, \s, \d, \p{...} and \x{...}.)");
  }

  std::string_view rest_;
  const Place& place_;
  std::string translated_;
  bool in_class_ = false;
};

PCRE2_SPTR code_units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

std::string message_of(int error) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

pcre2_match_data* match_data_of_this_thread() {
  thread_local const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  if (!data) throw std::bad_alloc();
  return data.get();
}

}  // namespace

Pattern::Pattern(std::string_view expression, Place place) : place_(std::move(place)) {
  const std::string translated = Translator(expression, place_).translate();
  int error = 0;
  size_t offset = 0;
  code_.reset(pcre2_compile(code_units(translated), translated.size(),
                            PCRE2_UTF | PCRE2_UCP | PCRE2_MULTILINE, &error, &offset, nullptr),
              pcre2_code_free);
  if (!code_) {
    throw bad_input(place_, "the pattern " + excerpt(expression) + " is not valid: " + message_of(error),
                    "Mend the regular expression.");
  }
  has_machine_code_ = pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE) == 0;
}

void Pattern::find_all(std::string_view text, std::vector<Span>& matches) const {
  pcre2_match_data* data = match_data_of_this_thread();
  const size_t* bounds = pcre2_get_ovector_pointer(data);
  // The interpreter is slower, but it backtracks on the heap and runs where machine code is forbidden.
  const auto search = [&](size_t from) {
    if (has_machine_code_) {
      const int status = pcre2_jit_match(code_.get(), code_units(text), text.size(), from, 0, data, nullptr);
      if (status != PCRE2_ERROR_JIT_STACKLIMIT) return status;
    }
    return pcre2_match(code_.get(), code_units(text), text.size(), from, PCRE2_NO_JIT | PCRE2_NO_UTF_CHECK,
                       data, nullptr);
  };

  matches.clear();
  for (size_t from = 0; from < text.size();) {
    const int status = search(from);
    if (status == PCRE2_ERROR_NOMATCH) return;
    if (status < 0) {
      throw bad_input(place_,
                      "the pattern gave up on " + excerpt(text.substr(from)) + ": " + message_of(status),
                      "Shorten that text, or use a pattern that backtracks less.");
    }
    // An empty match where the last one ended does not count, and the search moves on by a character.
    if (!matches.empty() && matches.back().end == bounds[1]) {
      next_code_point(text, from);
    } else {
      matches.push_back({bounds[0], bounds[1]});
      from = bounds[1];
    }
  }
}

std::string escape_literal(std::string_view text) {
  std::string expression;
  for (const char character : text) {
    if (is_among(character, kPunctuation)) expression += '\\';
    expression += character;
  }
  return expression;
}

}  // namespace assay::tokenizer
