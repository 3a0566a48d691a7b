#include "base/text.h"

#include "base/log.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

using namespace std::string_literals;

TEST(Text, StripsWhatPythonStrips) {
  EXPECT_EQ(strip("\x1c\u00a0\u3000 a b\u2028\u0085\n"), "a b");
  EXPECT_EQ(strip("\u200b"), "\u200b");
  EXPECT_EQ(strip(" \t"), "");
}

TEST(Text, CountsCodePointsAndMapsCaseInFull) {
  EXPECT_EQ(count_code_points("aé😀\xff"), 4);
  EXPECT_EQ(to_upper("straße"), "STRASSE");
  EXPECT_EQ(to_lower("ΟΔΟΣ"), "οδος");
}

TEST(Text, ParsesOnlyWholeFiniteNumbers) {
  EXPECT_EQ(parse_integer("-12"), -12);
  EXPECT_EQ(parse_real("2.5e1"), 25);
  for (const char* text : {"", "1x", "1.0", "99999999999999999999"})
    EXPECT_FALSE(parse_integer(text)) << text;
  for (const char* text : {"nan", "inf", "1,5"}) EXPECT_FALSE(parse_real(text)) << text;
}

TEST(Text, SaysWhenItTakesAFileForWindows1252AndRefusesOtherScripts) {
  EXPECT_TRUE(mentions(logged([] { decode_text("q\nthe caf\x8E", "mac.csv"); }), {"mac.csv:2", "'cafŽ'"}));
  EXPECT_EQ(decode_text("\x93\x80\x94 a\xE7\xE3o", "f"), "“€” ação");
  EXPECT_EQ(decode_text("\x93\x85\x94\x97 \xA0\xA0\xA0\xA0", "f"), "“…”— \u00A0\u00A0\u00A0\u00A0");
  // Столица in Windows-1251, and 首都 in GBK.
  for (const char* bytes : {"q\n\xD1\xF2\xEE\xEB\xE8\xF6\xE0?", "q\n\xCA\xD7\xB6\xBC"})
    EXPECT_TRUE(refuses([&] { decode_text(bytes, "f.csv"); }, {"f.csv:2", "UTF-8"}));
}

TEST(Text, DecodesEachWayThatAFileIsSaved) {
  for (const std::string& bytes :
       {"é!"s, "\xEF\xBB\xBFé!"s, "\xE9!"s, "\xFF\xFE\xE9\0!\0"s, "\xFE\xFF\0\xE9\0!"s, "\xE9\0!\0"s}) {
    EXPECT_EQ(decode_text(bytes, "f"), "é!");
  }
  EXPECT_EQ(decode_text("\x84gro\xDF\x93 f\xFCr", "f"), "„groß“ für");
  EXPECT_TRUE(refuses([] { decode_text("\xE9 \xE9\né", "mixed.csv"); }, {"mixed.csv:1", "UTF-8"}));
  EXPECT_TRUE(refuses([] { decode_text("é\n\xE9", "mixed.csv"); }, {"mixed.csv:2", "UTF-8"}));
}

TEST(Text, SuggestsOnlyANameThatIsNear) {
  EXPECT_EQ(suggest("MMUL", {"arc", "mmlu"}), "Did you mean 'mmlu'? Use one of: arc, mmlu.");
  EXPECT_EQ(suggest("squad", {"arc", "mmlu"}), "Use one of: arc, mmlu.");
}

TEST(Text, QuotesUsersTextOnOneLine) {
  EXPECT_EQ(excerpt("a\n\x1b[2J"), R"('a\n\x1b[2J')");
  EXPECT_EQ(excerpt("##[error]"), R"('##\x5berror]')");
  EXPECT_EQ(excerpt(std::string(100, 'x')), "'" + std::string(60, 'x') + "...'");
}

TEST(Text, WritesNumbersAndDurationsForPeople) {
  EXPECT_EQ(with_commas(-123456), "-123,456");
  EXPECT_EQ(format_duration(185), "3 min 05 s");
  EXPECT_EQ(format_duration(4020), "1 h 07 min");
}

TEST(Log, LetsNoTextStartALineOrDriveTheTerminal) {
  EXPECT_EQ(logged([] { log_warning("a\n::error::b\x1b[2J{}"); }), "warning: a\n  | ::error::b\\x1b[2J{}\n");
}

}  // namespace
}  // namespace assay::testing
