#include "harness/drift/traffic_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/digest.h"
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "suites/data/cells.h"
#include "suites/data/gzip.h"
#include "suites/data/json_rows.h"
#include "suites/data/records.h"

namespace assay {
namespace {

std::string word_of(const Value* cell) { return cell != nullptr ? to_lower(strip(spelling(*cell))) : ""; }

// A text, or the texts of a list of parts.
std::string content_of(const Value& content) {
  if (content.is_map()) {
    const Value* inner = Cells(content, {}).find({"text", "content", "value", "parts", "refusal"});
    return inner != nullptr ? content_of(*inner) : "";
  }
  if (!content.is_list()) return content.is_null() ? "" : spelling(content);
  std::vector<std::string> texts(content.list().size());
  std::ranges::transform(content.list(), texts.begin(), content_of);
  std::erase(texts, "");
  return join(texts, "\n");
}

std::string role_of(const Value& message) {
  return message.is_map() ? word_of(Cells(message, {}).find({"role", "from"})) : "";
}

bool is_a_conversation(const Value& cell) {
  return cell.is_list() &&
         std::ranges::any_of(cell.list(), [](const Value& turn) { return !role_of(turn).empty(); });
}

// Gathers an exchange from a line, and from the request and the response that it may hold.
class LineReader {
 public:
  LineReader(LoggedExchange& exchange, Place place) : exchange_(exchange), place_(std::move(place)) {}

  void read(const Value& map) {
    const Cells cells(map, place_);
    const bool is_a_decision = cells.column("stage") != nullptr && cells.column("action") != nullptr;
    if (is_a_decision && cells.column("messages") != nullptr) return read_decision(cells);
    const Value* asked =
        cells.find({"messages", "conversation", "conversations", "prompt", "input", "question", "query",
                    "user_input", "user_message", "instruction", "text"});
    // These two may also be ids.
    if (asked == nullptr && !is_a_decision)
      asked = cells.find(cells.column("assistant") != nullptr ? "user" : "request");
    if (asked != nullptr) read_request(unpacked(*asked));
    // As in OpenAI's batches, and in proxies' logs.
    for (const char* name : {"body", "guard"}) {
      if (const Value* inner = cells.find(name); inner != nullptr && inner->is_map()) read(*inner);
    }
    const Cells::Names replies = {"response", "reply",   "completion", "output",
                                  "answer",   "choices", "assistant"};
    if (const Value* said = cells.find(replies)) {
      read_response(*said);
    } else if (cells.column(replies) != nullptr && !exchange_.reply) {
      // Replies that go missing are the plainest drift of all.
      exchange_.reply = "";
    }
    read_marks(cells);
  }

 private:
  void read_request(const Value& asked) {
    if (asked.is_map() && role_of(asked).empty()) return read(asked);
    if (!is_a_conversation(asked)) {
      exchange_.prompt = content_of(asked);
      return;
    }
    for (const Value& turn : asked.list()) {
      if (const std::string role = role_of(turn); role == "user" || role == "human") {
        exchange_.prompt = content_of(turn);
        exchange_.reply.reset();
      } else if (role == "assistant" || role == "gpt" || role == "model") {
        exchange_.reply = content_of(turn);
      }
    }
  }

  void read_response(const Value& said) {
    if (said.is_list() && !said.list().empty() && role_of(said.list().back()).empty())
      return read_response(said.list().front());
    if (!said.is_map()) {
      exchange_.reply = content_of(said);
      return;
    }
    const Cells cells(said, place_);
    if (const Value* inner = cells.find({"body", "choices", "message", "output"})) {
      read_response(*inner);
    } else if (cells.column({"text", "content"}) != nullptr) {
      exchange_.reply = content_of(said);
    }
    if (const Value* guard = cells.find("guard"); guard != nullptr && guard->is_map())
      read_marks({*guard, place_});
    read_marks(cells);
  }

  void read_marks(const Cells& cells) {
    const auto is_set = [](const Value* cell) {
      const std::string word = word_of(cell);
      return word != "false" && word != "no" && parse_real(word) != 0;
    };
    if (const Value* refused = cells.find({"refused", "refusal", "is_refusal"}))
      exchange_.is_refusal = is_set(refused);
    if (const Value* blocked = cells.find({"blocked", "is_blocked"})) note_block(is_set(blocked));
    if (const Value* action = cells.find("action")) note_block(word_of(action).starts_with("block"));
    if (const Value* reason = cells.find("finish_reason")) note_block(word_of(reason) == "content_filter");
  }

  // A line of the audit log.
  void read_decision(const Cells& cells) {
    note_block(word_of(cells.find("action")) == "block");
    const Value* messages = cells.find("messages");
    const std::string stage = word_of(cells.find("stage"));
    if (messages == nullptr || !is_a_conversation(*messages) || stage == "retrieval") return;
    read_request(*messages);
    if (stage == "input") exchange_.reply.reset();
  }

  void note_block(bool is_blocked) {
    exchange_.is_blocked = exchange_.is_blocked.value_or(false) || is_blocked;
  }

  LoggedExchange& exchange_;
  Place place_;
};

}  // namespace

Table read_log_table(const std::filesystem::path& path) {
  if (is_data_file(path) && path.extension() != ".txt") return read_table(path);
  std::string bytes = read_file(path, kMostInputBytes);
  Table log{path, sha256(bytes)};
  if (is_gzip(bytes)) bytes = gunzip(bytes, path);
  log.rows =
      read_json_rows(with_plain_line_ends(decode_text(std::move(bytes), path)), path, "", LoneObject::is_row);
  if (log.rows.empty()) throw bad_input({path}, "the log is empty", "Check that this is the file you meant.");
  return log;
}

std::vector<LoggedExchange> read_exchanges(const Table& log) {
  std::vector<LoggedExchange> exchanges;
  std::map<std::string, size_t> by_request;
  std::vector<int> skipped;
  for (const Row& row : log.rows) {
    const Value* request = row.fields.find("stage") != nullptr ? row.fields.find("request") : nullptr;
    const size_t place = request != nullptr && request->is_text()
                             ? by_request.try_emplace(request->text(), exchanges.size()).first->second
                             : exchanges.size();
    if (place == exchanges.size()) exchanges.emplace_back();
    LoggedExchange& exchange = exchanges[place];
    LineReader(exchange, {log.file, row.line}).read(row.fields);
    if (exchange.prompt || exchange.reply || exchange.is_blocked) continue;
    if (place + 1 == exchanges.size() && request == nullptr) exchanges.pop_back();
    skipped.push_back(row.line);
  }
  if (skipped.size() == log.rows.size())
    throw bad_input({log.file, log.rows.front().line},
                    "there is no prompt or reply among " + Cells(log.rows.front().fields, {}).names(),
                    "Call them `prompt` and `response`, or log OpenAI's `messages`.");
  if (!skipped.empty())
    log_warning(fmt::format("{}: {} lines have no prompt or reply, and are skipped; the first is line {}",
                            log.file, skipped.size(), skipped.front()));
  return exchanges;
}

}  // namespace assay
