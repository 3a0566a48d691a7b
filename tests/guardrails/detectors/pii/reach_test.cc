#include <gtest/gtest.h>

#include <random>
#include <set>
#include <tuple>

#include "base/text.h"
#include "tests/guardrails/detectors/pii/marked.h"

namespace assay::guard {
namespace {

// Each # becomes a digit. A piece may come many times over, to make long rows and long words.
std::string jumble(const std::vector<std::string>& pieces, std::mt19937& random) {
  const std::vector<std::string> gaps = {" ",  " ", " ",   " ", " ", "",   "\n",
                                         ", ", "-", " - ", ".", ":", "\"", "好"};
  std::string text;
  while (text.size() < 900) {
    const std::string piece = pieces[random() % pieces.size()] + gaps[random() % gaps.size()];
    for (size_t times = random() % 8 == 0 ? random() % 20 : 1; times > 0; --times) text += piece;
  }
  for (char& byte : text)
    if (byte == '#') byte = static_cast<char>('0' + random() % 10);
  return text;
}

// The nearest end of a word that is at least `reach` characters on. Each Chinese character is a word.
size_t border_after(std::string_view text, size_t at, size_t reach) {
  for (size_t count = 0; at < text.size(); ++count)
    if (const char32_t next = next_code_point(text, at); count >= reach && (is_space(next) || next > 0x7F))
      break;
  return at;
}

size_t border_before(std::string_view text, size_t at, size_t reach) {
  for (size_t count = 0; at > 0; ++count) {
    const size_t border = at;
    if (const char32_t last = previous_code_point(text, at);
        count >= reach && (is_space(last) || last > 0x7F))
      return border;
  }
  return 0;
}

// Those that begin at that place, cut off at `limit`. The scan began at `offset`.
auto beginning_at(const std::vector<Finding>& findings, size_t place, size_t offset, size_t limit) {
  std::set<std::tuple<std::string, size_t, double>> result;
  for (const auto& [type, span, score] : findings)
    if (span.begin + offset == place) result.emplace(type, std::min(span.end + offset, limit), score);
  return result;
}

void expect_an_honest_reach(const Detector& detector, const std::vector<std::string>& pieces) {
  const size_t reach = detector.reach.value();
  std::mt19937 random(1);
  size_t compared = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const std::string text = jumble(pieces, random);
    const std::vector<Finding> whole = detector.find(Subject(text));
    std::pair<size_t, size_t> slice;
    std::vector<Finding> sliced;
    for (size_t place = 0; place < text.size(); next_code_point(text, place)) {
      const size_t begin = border_before(text, place, reach);
      const size_t end = border_after(text, place, reach);
      if (std::exchange(slice, {begin, end}) != std::pair(begin, end))
        sliced = detector.find(Subject(std::string_view(text).substr(begin, end - begin)));
      const auto expected = beginning_at(whole, place, 0, end);
      ASSERT_EQ(beginning_at(sliced, place, begin, end), expected) << "at " << place << " of\n" << text;
      compared += expected.size();
    }
  }
  EXPECT_GT(compared, 300);
}

const std::vector<std::string> kPersonalPieces = {"#",
                                                  "##",
                                                  "###",
                                                  "####",
                                                  "0###",
                                                  "#########",
                                                  "###-###-####",
                                                  "### ### ####",
                                                  "0# ## ## ## ##",
                                                  "+##",
                                                  "(###)",
                                                  "###-##-####",
                                                  "4111 1111 1111 1111",
                                                  "3782 822463 10005",
                                                  "DE89 3704 0044 0532 0130 00",
                                                  "NL## ABNA",
                                                  "1#.#.#.##",
                                                  "2001:db8::#",
                                                  "a@example.com",
                                                  "@",
                                                  "call",
                                                  "phone",
                                                  "order",
                                                  "card",
                                                  "version",
                                                  "ssn",
                                                  "number is",
                                                  "x##",
                                                  "电话",
                                                  "and so on",
                                                  "www.example.com/"};

TEST(Reach, OfPersonalData) {
  expect_an_honest_reach(pii_with(), kPersonalPieces);
  expect_an_honest_reach(pii_with(R"({"entities": ["URL", "PHONE_NUMBER", "CREDIT_CARD"]})"),
                         kPersonalPieces);
}

TEST(Reach, OfSecrets) {
  const std::string rule = "-----";
  expect_an_honest_reach(
      default_secrets(),
      {"password=", "password: \"", "password is", "api_key = ", "a#B#c#D#e#F#g#H#",
       "sk-a#B#c#D#e#F#g#H#i#J#", "Bearer", "Authorization: Basic", "x://u:p#@h", "'", "and so on", "w##",
       rule + "BEGIN PRIVATE KEY" + rule, rule + "END PRIVATE KEY" + rule});
}

TEST(Findings, OfPersonalDataNeverOverlapInAView) {
  const Detector detector = pii_with();
  std::mt19937 random(2);
  for (int trial = 0; trial < 1000; ++trial) {
    const std::string text = jumble(kPersonalPieces, random);
    if (Subject(text).views().size() > 1) continue;
    ASSERT_EQ(marked(detector, text).find("(overlap)"), std::string::npos) << text;
  }
}

// A scanner that took quadratic time would never finish these.
TEST(Findings, NoneInAMegabyteOfAnchors) {
  for (const std::string_view unit :
       {"1", "1 ", "1.1.1.", "a@a@", "::::", "(1", "sk-", "token=", "://", "-----BEGIN "}) {
    std::string text;
    while (text.size() < 1 << 20) text += unit;
    const Subject subject(text);
    EXPECT_TRUE(pii_with().find(subject).empty()) << unit;
    EXPECT_TRUE(default_secrets().find(subject).empty()) << unit;
  }
}

}  // namespace
}  // namespace assay::guard
