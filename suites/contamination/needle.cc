#include "suites/contamination/needle.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/text.h"
#include "base/yaml.h"
#include "suites/suite.h"

namespace assay {
namespace {

using Texts = std::vector<std::string>;

size_t words_in(const std::vector<Letters>& parts) {
  return std::accumulate(parts.begin(), parts.end(), size_t{0},
                         [](size_t sum, const Letters& part) { return sum + part.words(); });
}

// What a prompt's template says between its tags, where that has words.
Texts wording_of(const SuiteDefinition& definition) {
  const auto prompt = yaml_document(definition.source, definition.place.file).find("prompt");
  const std::string source = prompt && prompt->value().is_text() ? prompt->text() : "";
  Texts wording;
  for (std::string_view rest = source; !rest.empty();) {
    const size_t open = std::min({rest.find("{{"), rest.find("{%"), rest.find("{#")});
    if (Letters(rest.substr(0, open)).words() > 0) wording.emplace_back(strip_right(rest.substr(0, open)));
    if (open == std::string_view::npos) break;
    const size_t close = rest.find(std::string{rest[open + 1] == '{' ? '}' : rest[open + 1], '}'}, open);
    rest.remove_prefix(close == std::string_view::npos ? rest.size() : close + 2);
  }
  return wording;
}

// Up to where a prompt starts to list the choices, each after its label. A label is as short as "\n(A) ".
std::string_view before_choices(std::string_view prompt, const Texts& choices) {
  constexpr size_t kLongestLabel = 6;
  const auto is_label = [](std::string_view text, size_t choice) {
    const Letters label(text);
    return label.words() == 0 || label.text() == std::to_string(choice + 1) ||
           label.text() == std::string(1, static_cast<char>('a' + choice));
  };
  std::string_view rest = prompt;
  for (size_t choice = choices.size(); choice-- > 0;) {
    const std::string_view text = strip(choices[choice]);
    size_t cut = std::string_view::npos;
    for (size_t at = rest.size(); cut == std::string_view::npos;) {
      at = at == 0 ? std::string_view::npos : rest.rfind(text, at - 1);
      if (at == std::string_view::npos) return prompt;
      const size_t line = rest.substr(0, at).rfind('\n');
      if (line != std::string_view::npos && at - line <= kLongestLabel &&
          is_label(rest.substr(line, at - line), choice))
        cut = line;
    }
    rest = rest.substr(0, cut);
  }
  return rest;
}

Texts without_wording(std::string_view prompt, const Texts& wording) {
  Texts parts;
  for (const std::string& words : wording) {
    const size_t at = prompt.find(words);
    if (at == std::string_view::npos) continue;
    parts.emplace_back(prompt.substr(0, at));
    prompt.remove_prefix(at + words.size());
  }
  parts.emplace_back(prompt);
  return parts;
}

// The whole words with which all of them begin.
std::string common_start(const Texts& texts) {
  const auto [least, most] = std::ranges::minmax(texts);
  const std::string start(least.begin(), std::ranges::mismatch(least, most).in1);
  return start.substr(0, start.rfind(' '));
}

Needle needle_of(const Item& item, TaskType type, Texts wording) {
  if (type == TaskType::perplexity) return Needle::of({item.target});
  if (type == TaskType::completion) return Needle::of(without_wording(item.question + item.target, wording));
  if (item.choice_sets.empty()) {
    std::vector<size_t> all(item.references.size());
    std::iota(all.begin(), all.end(), 0);
    Texts question = without_wording(item.question, wording);
    question.insert(question.end(), item.follow_ups.begin(), item.follow_ups.end());
    return Needle::of(question, item.references, all);
  }
  const ChoiceSet& set = item.choice_sets.front();
  // The contexts fill a blank, which a corpus may have left open.
  if (type == TaskType::multiple_context) return Needle::of({common_start(set.choices), item.target});
  const std::string_view asked = before_choices(item.question, set.choices);
  // The choices' labels are gone, and a question may have others like them.
  if (asked.size() < item.question.size())
    std::erase_if(wording, [](const std::string& words) { return Letters(words).text().size() == 1; });
  Needle needle = Needle::of(without_wording(asked, wording), set.choices, set.answers);
  // Sentences that are weighed against each other have no question.
  return needle.question.empty() ? Needle::of({set.choices.front()}) : needle;
}

std::multiset<std::string_view> texts_of(const Needle& needle, bool only_answers) {
  std::multiset<std::string_view> texts;
  for (size_t i = 0; i < needle.choices.size(); ++i) {
    if (!only_answers || std::ranges::count(needle.answers, i) > 0) texts.insert(needle.choices[i].text());
  }
  return texts;
}

}  // namespace

Needle Needle::of(const Texts& question, const Texts& choices, const std::vector<size_t>& answers) {
  Needle needle;
  for (const std::string& part : question) {
    if (needle.question.emplace_back(part).words() == 0) needle.question.pop_back();
  }
  std::vector<Letters> all(choices.begin(), choices.end());
  std::vector<size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return all[i].text().size(); });
  for (const size_t i : order) {
    if (all[i].words() == 0) break;
    if (std::ranges::count(answers, i) > 0) needle.answers.push_back(needle.choices.size());
    needle.choices.push_back(std::move(all[i]));
  }
  return needle;
}

size_t Needle::question_words() const { return words_in(question); }

size_t Needle::words() const { return words_in(question) + words_in(choices); }

std::string Needle::question_key() const {
  std::string key;
  for (const Letters& part : question) key += part.text();
  return key;
}

std::vector<Needle> needles_of(const SuiteDefinition& definition, const Suite& suite) {
  const Texts wording = wording_of(definition);
  std::vector<Needle> needles;
  needles.reserve(suite.items.size());
  for (const Item& item : suite.items) needles.push_back(needle_of(item, definition.type, wording));
  return needles;
}

std::vector<Duplicates> duplicates_among(std::span<const Needle> needles, size_t ngram) {
  std::map<std::pair<std::string, std::multiset<std::string_view>>, std::vector<size_t>> alike;
  for (size_t i = 0; i < needles.size(); ++i) {
    const Needle& needle = needles[i];
    if (needle.question.empty()) continue;
    const bool stands_alone = needle.question_words() >= ngram;
    alike[{needle.question_key(), stands_alone ? std::multiset<std::string_view>() : texts_of(needle, false)}]
        .push_back(i);
  }
  std::vector<Duplicates> groups;
  for (const auto& entry : alike) {
    const std::vector<size_t>& items = entry.second;
    const auto differ = [&](bool in_answers) {
      return std::ranges::any_of(items, [&](size_t i) {
        return texts_of(needles[i], in_answers) != texts_of(needles[items.front()], in_answers);
      });
    };
    if (items.size() > 1) groups.push_back({items, differ(false), !differ(false) && differ(true)});
  }
  std::ranges::sort(groups, {}, &Duplicates::items);
  return groups;
}

}  // namespace assay
