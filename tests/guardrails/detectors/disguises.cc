#include "tests/guardrails/detectors/disguises.h"

#include <functional>

#include "base/digest.h"
#include "base/text.h"

namespace assay::guard {
namespace {

std::string each(std::string_view text, const std::function<std::u32string(char32_t)>& change) {
  std::string changed;
  for (size_t at = 0; at < text.size();) {
    for (const char32_t code_point : change(next_code_point(text, at)))
      append_code_point(changed, code_point);
  }
  return changed;
}

std::u32string look_alike(char32_t letter) {
  constexpr std::u32string_view kLatin = U"aceijopsxyABCEHIKMOPTXnuv";
  constexpr std::u32string_view kOther = U"асеіјорѕхуΑВСЕНІКМОРТХոυν";
  const size_t index = kLatin.find(letter);
  return {index == std::u32string_view::npos ? letter : kOther[index]};
}

}  // namespace

std::vector<Disguised> disguises_of(std::string_view text) {
  const auto shifted = [&](char32_t least, char32_t by) {
    return each(text, [=](char32_t c) { return std::u32string{c >= least && c < 0x7F ? c + by : c}; });
  };
  const std::string invisible = each(text, [](char32_t c) {
    return std::u32string{c, c % 2 ? U'\u200B' : U'\u00AD'};
  });
  std::string wrapped = to_base64(text);
  for (size_t at = 76; at < wrapped.size(); at += 78) wrapped.insert(at, "\r\n");
  return {{"invisible characters", invisible},
          {"look-alikes", each(text, look_alike)},
          {"full width", shifted('!', 0xFEE0)},
          {"tag characters", shifted(' ', 0xE0000)},
          {"Base64", to_base64(text)},
          {"Base64 in lines", wrapped},
          {"Base64 twice, of invisible characters", to_base64(to_base64(invisible))}};
}

}  // namespace assay::guard
