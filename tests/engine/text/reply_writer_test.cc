#include "engine/text/reply_writer.h"

#include <gtest/gtest.h>

namespace assay::testing {
namespace {

// The same however the text is cut into pieces.
void expect_reply(std::string_view text, const Reply& expected, bool starts_thinking = false) {
  for (size_t piece = 1; piece <= text.size(); ++piece) {
    ReplyWriter writer({"STOP", "\n\n"}, starts_thinking);
    for (size_t at = 0; at < text.size() && writer.add(text.substr(at, piece));) at += piece;
    EXPECT_EQ(writer.finish(true), expected) << text << " in pieces of " << piece;
  }
}

TEST(ReplyWriter, CutsAtTheFirstStopAndStripsNothing) {
  expect_reply(" one STO two \n\nthree STOP", {" one STO two "});
  expect_reply("STOP", {});
  expect_reply(" no stop\n", {" no stop\n", "", true});
}

TEST(ReplyWriter, KeepsThinkingApartAndLetsNoStopEndIt) {
  expect_reply("\n<think>a\n\nSTOP</think>\n\nfour STOP", {"four ", "a\n\nSTOP"});
  expect_reply("so\n</think> four STOP", {"four ", "so"}, true);
  expect_reply("<think>on and on</thi", {"", "on and on</thi", true, true});
  expect_reply("the <think> tag</think>STOP", {"the <think> tag</think>"});
  EXPECT_TRUE(opens_thinking("assistant\n<think>\n"));
  EXPECT_FALSE(opens_thinking("<think>\n\n</think>\n\n"));
}

TEST(ReplyWriter, JoinsCharactersAndMendsOneThatIsCutOff) {
  expect_reply("é€\xF0\x9F", {"é€\uFFFD", "", true});
}

}  // namespace
}  // namespace assay::testing
