#include "reports/export/escape.h"

#include <gtest/gtest.h>

namespace assay::escape {
namespace {

TEST(Escape, SpellsOutControlsAndMendsUtf8) {
  EXPECT_EQ(printable(std::string("a\0\x1b\r\n\xff", 6) + "\u0085\u202e\uffff é"),
            "a\\x00\\x1b\\x0d\\n\ufffd\\x85\\u202e\\uffff é");
}

TEST(Escape, LeavesNoMarkupInXml) {
  EXPECT_EQ(xml("</script>\"&]]>\x01"), "&lt;/script&gt;&quot;&amp;]]&gt;\\x01");
}

TEST(Escape, LeavesNoMarkupInMarkdown) {
  EXPECT_EQ(markdown("<img onerror=x>|`a`\n![b](c)"), R"(\<img onerror=x\>\|\`a\`\\n!\[b\](c))");
  EXPECT_EQ(markdown("# _a_ http://b www.c @d"), R"(\# \_a\_ http\://b www\.c @&#8288;d)");
  EXPECT_EQ(markdown("arc_easy pass@1 (a: b)"), "arc_easy pass@1 (a: b)");
  EXPECT_EQ(markdown(std::string(5000, 'a')), std::string(400, 'a') + "…");
}

TEST(Escape, DefusesFormulasButNotNumbers) {
  for (const std::string formula : {"=cmd()", "+a", "-1+2", "@SUM(A1)", " =1"})
    EXPECT_EQ(csv(formula), "'" + formula);
  for (const std::string plain : {"-0.25", "-1e-07", "a=b", ""}) EXPECT_EQ(csv(plain), plain);
  EXPECT_EQ(csv("\t=a,\"b\"\n"), "\"'\t=a,\"\"b\"\"\n\"");
}

TEST(Escape, KeepsAQuotedStringAndACommandOnOneLine) {
  EXPECT_EQ(quoted("a\"\\\n"), R"("a\"\\\n")");
  EXPECT_EQ(command_message("5%0A\r\n::error::x"), "5%250A\\x0d%0A::error::x");
  EXPECT_EQ(command_property("a::b,c"), "a%3A%3Ab%2Cc");
}

}  // namespace
}  // namespace assay::escape
