#include "base/net/event_stream.h"

#include <gtest/gtest.h>

namespace assay::testing {
namespace {

TEST(EventStream, ReadsTheSameEventsWhereverItIsCut) {
  const std::string_view stream =
      "\xEF\xBB\xBF"
      "data: one\n\n"
      ": a comment\n\n"
      "event: error\r\ndata:two\r\ndata:  lines: é\r\n\r\n"
      "event: no data\n\n"
      "id: 7\rdata\r\r"
      "data: unfinished\n";
  const std::vector<ServerEvent> expected = {{"", "one"}, {"error", "two\n lines: é"}, {"", ""}};
  for (size_t cut = 0; cut <= stream.size(); ++cut) {
    EventStreamParser parser;
    std::vector<ServerEvent> events = parser.feed(stream.substr(0, cut));
    for (const ServerEvent& event : parser.feed(stream.substr(cut))) events.push_back(event);
    EXPECT_EQ(events, expected) << cut;
  }
}

}  // namespace
}  // namespace assay::testing
