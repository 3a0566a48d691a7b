#include "base/jinja/dates.h"

#include <array>
#include <ctime>

#include "base/files.h"
#include "base/jinja/bounds.h"
#include "base/jinja/object.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

constexpr int64_t kFixedNow = 1'721'952'000;
constexpr int64_t kEndOfYear9999 = 253'402'300'799;  // Python's dates end there

std::tm now() {
  const auto given = environment("SOURCE_DATE_EPOCH");
  const std::time_t seconds = given ? parse_integer(*given).value_or(-1) : kFixedNow;
  if (seconds < 0 || seconds > kEndOfYear9999) {
    refuse("SOURCE_DATE_EPOCH is " + excerpt(given.value_or("")) + ", which is not a date",
           "Set it to the seconds since 1970, as 'date +%s' prints them, or unset it.");
  }
  std::tm time{};
  gmtime_r(&seconds, &time);
  return time;
}

std::string expand(const std::string& directive, const std::tm& time) {
  if (directive == "%z" || directive == "%Z") return "";  // Python's now() has no time zone
  if (directive == "%f") return "000000";
  constexpr std::string_view kLetters = "aAbBcCdDeFgGhHIjklmMnpPrRStTuUVwWxXyY%";
  if (directive.size() < 2 || kLetters.find(directive.back()) == std::string_view::npos) {
    refuse("the date format " + excerpt(directive) + " is not supported", "Use others, such as %Y-%m-%d.");
  }
  std::array<char, 64> buffer{};
  return {buffer.data(), std::strftime(buffer.data(), buffer.size(), directive.c_str(), &time)};
}

}  // namespace

std::string strftime_now(std::string_view format) {
  const std::tm time = now();
  std::string out;
  for (size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%')) {
    const std::string directive(format.substr(at, format.substr(at).starts_with("%-") ? 3 : 2));
    Budget::spend(1);
    check_size(out.append(format.substr(0, at)).append(expand(directive, time)).size());
    format.remove_prefix(at + directive.size());
  }
  return out.append(format);
}

}  // namespace assay::jinja
