#include "harness/load/prompts.h"

#include <algorithm>
#include <array>
#include <random>

#include "base/field.h"
#include "base/text.h"
#include "suites/data/table.h"

namespace assay {
namespace {

constexpr std::string_view kWords =
    "time year way day man thing world life hand part child eye place work week case point number group "
    "problem fact water room mother area money story month book job word business issue side kind head house "
    "service friend father power hour game line end member law car city name team minute idea body back face "
    "level office door health person art war history party result change morning reason girl moment air "
    "teacher force foot boy age policy music market sense nation plan college interest death effect class "
    "control care field role effort rate heart drug show leader light voice wife police mind price report "
    "son view town road arm value action model season tax player record paper space ground form event matter "
    "center site project star table need court oil cost figure street image phone data picture piece land "
    "product doctor wall worker news test movie north love support step baby type film tree source hair "
    "window song fire future bank west sport board subject rest store sound page race series fish red blue "
    "green black white small large long short high low old new good great little big early young hard easy "
    "open close free full true real best clear strong deep dark cold hot warm fast slow rich poor right left "
    "run walk read write speak hear see look find give take make keep hold bring turn start stop move live "
    "play grow build send fall cut reach pass sell buy pay meet learn lead watch follow stand sit win lose "
    "wait serve";

// The likeliest first.
constexpr std::array kPromptColumns = {"prompt", "messages", "conversations", "question", "instruction",
                                       "turns",  "text",     "input",         "article",  "context"};

std::string choose_column(const Table& table, const std::string& asked) {
  std::vector<std::string> columns;
  for (const auto& [name, value] : table.rows.front().fields.map()) columns.push_back(name);
  const auto has = [&](std::string_view name) { return std::ranges::count(columns, name) > 0; };
  const Place place{table.file, table.header_line > 0 ? table.header_line : table.rows.front().line};
  if (has(asked) && !asked.empty()) return asked;
  if (!asked.empty()) throw bad_input(place, "there is no column " + excerpt(asked), suggest(asked, columns));
  for (const char* likely : kPromptColumns) {
    for (const std::string& column : columns) {
      if (to_lower(strip(column)) == likely) return column;
    }
  }
  if (columns.size() == 1) return columns.front();
  for (std::string& column : columns) column = excerpt(column);
  throw bad_input(place, "it is not plain which column holds the prompts",
                  "Give --prompt-column one of: " + join(columns, ", ") + ".");
}

// Text; or turns, as text or as OpenAI's or ShareGPT's messages, up to the last that is not the model's.
std::string prompt_in(const Field& cell) {
  if (cell.value().is_map()) {
    const std::optional<Field> inner = cell.find("value") ? cell.find("value") : cell.find("text");
    return prompt_in(inner ? *inner : cell.at("content"));
  }
  if (!cell.value().is_list()) return cell.text();
  const auto is_reply = [](const Field& turn) {
    return turn.value().is_map() &&
           (turn.text_or("role", "") == "assistant" || turn.text_or("from", "") == "gpt");
  };
  std::vector<Field> turns = cell.items();
  while (!turns.empty() && is_reply(turns.back())) turns.pop_back();
  std::vector<std::string> texts(turns.size());
  std::ranges::transform(turns, texts.begin(), prompt_in);
  return join(texts, "\n\n");
}

}  // namespace

std::vector<Token> PromptMaker::make(const Load& load, size_t number) {
  std::vector<Token> prompt;
  const auto fill_to = [&](size_t length, uint64_t stream) {
    std::mt19937_64 random(stream << 32 | load.seed);
    while (prompt.size() < length) prompt.push_back(static_cast<Token>(random() % symbols_));
  };
  fill_to(load.shared_prefix, 0);
  // The digit that changes most comes first, so that even the first token is seldom in a cache.
  for (uint64_t tag = next_tag_++, i = 0; !load.verbatim && i < kTagLength; ++i, tag /= symbols_)
    prompt.push_back(static_cast<Token>(tag % symbols_));
  if (load.prompts.empty()) fill_to(load.prompt_tokens, number + 1);
  if (load.prompt_tokens > 0) prompt.resize(std::min(prompt.size(), load.prompt_tokens));
  return prompt;
}

size_t longest_prompt(const Load& load, size_t longest_text) {
  if (load.prompts.empty()) return load.prompt_tokens;
  const size_t whole = load.shared_prefix + PromptMaker::kTagLength + longest_text;
  return load.prompt_tokens == 0 ? whole : std::min(whole, load.prompt_tokens);
}

std::vector<std::string> read_prompts(const Load& load) {
  const Table table = read_table(load.prompts);
  const std::string column = choose_column(table, load.prompt_column);
  std::vector<std::string> prompts;
  for (const Row& row : table.rows) {
    const Field fields(row.fields, table.file, [&](const auto& /*path*/) { return row.line; });
    if (strip(prompts.emplace_back(prompt_in(fields.at(column)))).empty())
      throw fields.error("the prompt is empty", "Give the row some text, or remove it.");
  }
  return prompts;
}

std::string_view plain_word(Token symbol) {
  static const std::vector<std::string> words = split(kWords, ' ');
  return words.at(symbol);
}

}  // namespace assay
