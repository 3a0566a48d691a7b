#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

struct ServerEvent {
  std::string type;  // empty unless the server names one
  std::string data;

  bool operator==(const ServerEvent&) const = default;
};

// Reads server-sent events (text/event-stream) from pieces of any size.
class EventStreamParser {
 public:
  // The events that these bytes complete.
  std::vector<ServerEvent> feed(std::string_view bytes);

 private:
  void read_line(std::string_view line, std::vector<ServerEvent>& events);

  std::string line_;
  ServerEvent event_;  // each line of its data ends in a line feed
  bool first_line_ = true;
  bool after_return_ = false;
};

}  // namespace assay
