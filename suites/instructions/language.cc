#include "suites/instructions/language.h"

#include <array>
#include <cstdio>

// Follows <cstdio>, since it uses FILE without including it.
#include <cld2/public/compact_lang_det.h>

#include "suites/instructions/pattern.h"

namespace assay::instructions {
namespace {

// The language with the largest share. CLD2's own summary would pass over English as likely boilerplate.
CLD2::Language main_language(const std::string& text) {
  std::array<CLD2::Language, 3> languages{};
  std::array<int, 3> percents{};
  std::array<double, 3> scores{};
  int bytes = 0;
  bool is_reliable = false;
  CLD2::ExtDetectLanguageSummary(text.c_str(), static_cast<int>(text.size()), /*is_plain_text=*/true,
                                 /*cld_hints=*/nullptr, CLD2::kCLDFlagBestEffort, languages.data(),
                                 percents.data(), scores.data(), /*resultchunkvector=*/nullptr, &bytes,
                                 &is_reliable);
  return languages.front();
}

}  // namespace

bool is_language_code(const std::string& code) {
  return CLD2::GetLanguageFromName(code.c_str()) != CLD2::UNKNOWN_LANGUAGE;
}

bool is_written_in(std::string_view text, const std::string& code) {
  // CLD2 reads only letters, and must not be given control characters.
  static const Pattern non_letters(R"([^\pL\pM]+)");
  static const Pattern letter(R"(\pL)");
  return !letter.occurs_in(text) ||
         main_language(non_letters.replace_all(text, " ")) == CLD2::GetLanguageFromName(code.c_str());
}

}  // namespace assay::instructions
