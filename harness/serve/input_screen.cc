#include <algorithm>

#include "guardrails/cases.h"
#include "harness/serve/screen.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

using guard::Stage;

// A message's parts were checked as one text, so what is left of that takes the place of them all.
Value with_content(const Value& message, const std::string& text) {
  Value::Map changed = message.map();
  const Value content = at(message, {"content"});
  Value::List parts = {Value::Map{{"type", "text"}, {"text", text}}};
  if (content.is_list()) {
    std::ranges::copy_if(content.list(), std::back_inserter(parts), [](const Value& part) {
      return part.is_map() && part.find("text") == nullptr && part.find("refusal") == nullptr;
    });
  }
  set_member(changed, "content", content.is_list() ? Value(std::move(parts)) : text);
  return changed;
}

class InputScreen {
 public:
  InputScreen(const guard::Policy& policy, const Call& call, const Witness& witness)
      : policy_(policy), witness_(witness), screened_{call}, body_(call.body.value().map()) {
    if (const auto given = call.body.find("context")) context_ = guard::read_context(*given);
    std::erase_if(body_, [](const auto& member) { return member.first == "context"; });
  }

  ScreenedCall run() && {
    const Field& given = screened_.call.body;
    if (screened_.call.is_chat) {
      set_member(body_, "messages", screen_messages(given.at("messages")));
    } else if (!policy_.rails(Stage::input).empty() || !policy_.rails(Stage::output).empty()) {
      Value::List prompts;
      for (const Field& prompt : screened_.call.prompts()) prompts.emplace_back(screen_text(prompt));
      set_member(body_, "prompt", given.at("prompt").value().is_list() ? Value(prompts) : prompts.front());
      if (const auto suffix = given.find("suffix")) set_member(body_, "suffix", screen_text(*suffix));
    }
    screened_.call.body = Field(std::move(body_), "the request");
    return std::move(screened_);
  }

 private:
  const Conversation& screen(guard::Case subject) {
    if (!screened_.review.blocks()) {
      guard::Review decided = review(policy_, subject);
      witness_(subject, decided);
      if (!decided.blocks()) subject.messages = decided.messages;
      absorb(screened_.review, std::move(decided));
    }
    return screened_.prompts.emplace_back(std::move(subject)).messages;
  }

  Value screen_messages(const Field& listed) {
    const Conversation given = guard::read_messages(listed);
    const Conversation& passed = screen({Stage::input, given, context_});
    Value::List messages = listed.value().list();
    for (size_t i = 0; i < messages.size(); ++i) {
      if (passed[i].content != given[i].content) messages[i] = with_content(messages[i], passed[i].content);
    }
    return messages;
  }

  std::string screen_text(const Field& prompt) {
    if (prompt.value().is_list())
      throw prompt.error("rails cannot read a prompt of tokens", "Send it as text.");
    return screen(guard::case_of_text(Stage::input, prompt.text(), context_)).front().content;
  }

  const guard::Policy& policy_;
  const Witness& witness_;
  ScreenedCall screened_;
  Value::Map body_;
  std::string context_;
};

}  // namespace

ScreenedCall screen_input(const guard::Policy& policy, const Call& call, const Witness& witness) {
  return InputScreen(policy, call, witness).run();
}

Value answer_to_blocked(const ScreenedCall& screened) {
  const Call& call = screened.call;
  Value::List choices;
  for (size_t index = 0; index < call.choices(); ++index)
    choices.emplace_back(call.choice(index, {{"role", "assistant"}, {call.text_key(), screened.review.text}},
                                     "content_filter"));
  Value::Map answer = call.envelope(call.body.text_or("model", ""), std::move(choices));
  answer.emplace_back("usage",
                      Value::Map{{"prompt_tokens", 0}, {"completion_tokens", 0}, {"total_tokens", 0}});
  answer.emplace_back("guard", summary_of(screened.review, call));
  return answer;
}

Value summary_of(const guard::Review& review, const Call& call) {
  return Value::Map{{"action", guard::outward_name(review.action)},
                    {"findings", findings_of(review, false)},
                    {"request", call.id}};
}

void absorb(guard::Review& whole, guard::Review part) {
  if (!whole.blocks()) whole.text = std::move(part.text);
  whole.action = std::max(whole.action, part.action);
  std::ranges::move(part.turns, std::back_inserter(whole.turns));
}

}  // namespace assay
