#include <algorithm>

#include "base/json.h"
#include "tests/engine/remote/fake_openai.h"

namespace assay::testing {
namespace {

using Map = Value::Map;
using List = Value::List;

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    words.emplace_back(text.substr(0, text.find_first_of(" \n", text.find_first_not_of(" \n"))));
    text.remove_prefix(words.back().size());
  }
  return words;
}

std::vector<FakeToken> tokens_of(const FakeRequest& request) {
  std::vector<FakeToken> tokens;
  for (const std::string& word : words_of(request.prompt()))
    tokens.push_back({word, -static_cast<double>(word.size())});
  if (const Value ids = request["prompt"]; ids.is_list()) {
    for (const Value& id : ids.list()) tokens.push_back({"token_id:" + to_json(id), -id.number()});
  }
  return tokens;
}

Value usage_of(size_t prompt, size_t completion) {
  return Map{{"prompt_tokens", prompt}, {"completion_tokens", completion}};
}

Value error_of(const std::string& message) { return Map{{"error", Map{{"message", message}}}}; }

Value echo_of(const FakeRequest& request, const FakeAnswer& answer, bool echoes) {
  std::vector<FakeToken> tokens = answer.tokens.empty() ? tokens_of(request) : answer.tokens;
  const Value usage = usage_of(tokens.size(), 1);
  if (!echoes) tokens.clear();
  tokens.push_back({" and", -1});
  List spellings;
  List logprobs;
  List tops;
  for (const FakeToken& token : tokens) {
    const bool first = echoes && spellings.empty();
    Map top = {{token.text, token.logprob}};
    if (!token.likeliest) top.emplace_back("a rival", token.logprob / 2);
    spellings.emplace_back(token.text);
    logprobs.push_back(first ? Value() : token.logprob);
    tops.push_back(first ? Value() : top);
  }
  const Map choice = {
      {"text", (echoes ? request.prompt() : "") + " and"},
      {"finish_reason", "length"},
      {"logprobs", Map{{"tokens", spellings}, {"token_logprobs", logprobs}, {"top_logprobs", tops}}}};
  return Map{{"choices", List{choice}}, {"usage", usage}};
}

struct Piece {
  std::string reasoning;
  std::string text;
};

struct Written {
  std::vector<Piece> pieces;
  std::string finish_reason;
};

Written write(const FakeRequest& request, const FakeAnswer& answer) {
  const Value stops = request["stop"].is_list() ? request["stop"] : List();
  const auto until_stop = [&](std::string text) {
    for (const Value& stop : stops.list()) text = text.substr(0, text.find(stop.text()));
    return text;
  };
  Written written{.finish_reason = answer.finish_reason};
  for (const std::string& word : words_of(until_stop(answer.reasoning))) written.pieces.push_back({word, ""});
  if (until_stop(answer.reasoning) == answer.reasoning) {
    for (const std::string& word : words_of(until_stop(answer.text))) written.pieces.push_back({"", word});
  }
  for (const char* key : {"max_tokens", "max_completion_tokens"}) {
    if (request[key].is_null() || std::ssize(written.pieces) <= request[key].integer()) continue;
    written.pieces.resize(request[key].integer());
    written.finish_reason = "length";
  }
  return written;
}

List choices_of(const FakeRequest& request, const char* message_key, const Piece& piece,
                const std::string& finish_reason) {
  Map choice = {{"index", 0}, {"finish_reason", finish_reason.empty() ? Value() : finish_reason}};
  if (request["messages"].is_null()) {
    choice.emplace_back("text", piece.text);
  } else {
    choice.emplace_back(message_key, Map{{"content", piece.text}, {"reasoning_content", piece.reasoning}});
  }
  return {Value(choice)};
}

std::string event(const Value& data) { return "data: " + to_json(data) + "\n\n"; }

}  // namespace

std::string FakeRequest::prompt() const {
  const Value messages = (*this)["messages"];
  const Value text = messages.is_list() ? *messages.list().back().find("content") : (*this)["prompt"];
  return text.is_text() ? text.text() : "";
}

Value FakeRequest::operator[](const std::string& key) const {
  return body.find(key) != nullptr ? *body.find(key) : Value();
}

std::string fake_body(const FakeRequest& request, const FakeAnswer& answer, const FakeSettings& settings) {
  if (answer.body) return *answer.body;
  const bool streamed = request["stream"] == true && !answer.unstreamed;
  if (answer.status != 200 || (!streamed && !answer.error.empty())) return to_json(error_of(answer.error));
  if (request["echo"] == true) return to_json(echo_of(request, answer, settings.echo));

  const auto [pieces, finish_reason] = write(request, answer);
  const Value usage = usage_of(tokens_of(request).size(), pieces.size());
  if (!streamed) {
    Piece whole;
    for (const Piece& piece : pieces) whole = {whole.reasoning + piece.reasoning, whole.text + piece.text};
    return to_json(Map{{"choices", choices_of(request, "message", whole, finish_reason)}, {"usage", usage}});
  }
  const auto chunk = [&](const Piece& piece, const std::string& reason) {
    return event(Map{{"choices", choices_of(request, "delta", piece, reason)}});
  };
  std::string body = chunk({}, "");
  for (const Piece& piece : pieces) body += chunk(piece, "");
  body += answer.error.empty() ? chunk({}, finish_reason) : event(error_of(answer.error));
  if (!request["stream_options"].is_null()) body += event(Map{{"choices", List()}, {"usage", usage}});
  return body + "data: [DONE]\n\n";
}

}  // namespace assay::testing
