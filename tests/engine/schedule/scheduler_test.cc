// The scheduler drives a make-believe model whose answer is a hash of all the tokens that a row can see in
// the cache. A key in the wrong slot, or one evicted too soon, changes a score.
#include "engine/schedule/scheduler.h"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "engine/speculate/draft_model.h"
#include "engine/speculate/prompt_lookup.h"
#include "tests/engine/cpu/random_inputs.h"

namespace assay::testing {
namespace {

using Tokens = std::vector<Token>;
constexpr size_t kAlphabet = 3;

uint32_t hash_of(const Tokens& tokens) {
  uint32_t hash = 1;
  for (const Token token : tokens) hash = (hash * 31 + token + 1) % 65521;
  return hash;
}

float log_probability(const Tokens& before, Token next) {
  return -static_cast<float>(hash_of(before) + next);
}
Token likeliest(const Tokens& before) { return static_cast<Token>(hash_of(before) % kAlphabet); }

struct Text {
  Tokens context;
  Tokens continuation;
  size_t to_decode = 0;
  size_t unwanted = 0;  // of those, at the end

  // One for a score, or one for each decoded token.
  std::deque<Answer> answers() const {
    Tokens before = context;
    std::deque<Answer> answers;
    while (answers.size() < to_decode - unwanted) {
      answers.push_back({.decoded = likeliest(before)});
      before.push_back(answers.back().decoded);
    }
    if (to_decode > 0) return answers;
    Answer& score = answers.emplace_back();
    for (const Token token : continuation) {
      score.loglikelihood += log_probability(before, token);
      score.decoded = likeliest(before);
      score.greedy &= score.decoded == token;
      before.push_back(token);
    }
    return answers;
  }
};

// A small alphabet and a few long stems make them share, fork and repeat in every way.
std::vector<Text> random_texts(RandomInputs& random, size_t count) {
  std::vector<Text> texts(count);
  for (Text& text : texts) {
    text.context.assign(1 + random.below(3) * 20, static_cast<Token>(random.below(2)));
    for (size_t i = random.below(8); i > 0; --i)
      text.context.push_back(static_cast<Token>(random.below(kAlphabet)));
    text.continuation.resize(1 + random.below(6));
    for (Token& token : text.continuation) token = static_cast<Token>(random.below(kAlphabet));
  }
  return texts;
}

size_t distinct_prefixes(const std::vector<Text>& texts) {
  std::set<Tokens> prefixes;
  for (const Text& text : texts) {
    Tokens fed = text.context;
    fed.insert(fed.end(), text.continuation.begin(), text.continuation.end() - 1);
    for (; !fed.empty(); fed.pop_back()) prefixes.insert(fed);
  }
  return prefixes.size();
}

class MakeBelieveModel {
 public:
  // With `mistakes`, one in so many of its choices is wrong.
  explicit MakeBelieveModel(const SchedulerLimits& limits, uint32_t mistakes = 0)
      : cache_(PageTable::slots_for(limits.cache_tokens)), mistakes_(mistakes) {}

  StepResult forward(const Step& step) {
    for (const StepRow& row : step.rows) cache_.at(row.slot) = row;
    computed += step.rows.size();
    StepResult result;
    for (const auto& [scored, token] : step.targets) {
      Tokens seen = seen_by(step.rows[step.scored_rows[scored]], step);
      result.log_probabilities.push_back(log_probability(seen, token));
      if (mistakes_ > 0 && hash_of(seen) % mistakes_ == 0) ++seen.back();
      result.chosen.push_back(likeliest(seen));
      result.highest.push_back(0);
    }
    return result;
  }

  size_t computed = 0;

 private:
  Tokens seen_by(const StepRow& row, const Step& step) const {
    Tokens seen(row.position + 1, -1);
    for (int32_t index = row.span; index != Span::kNoParent; index = step.spans[index].parent) {
      const Span& span = step.spans[index];
      for (int32_t key = 0; key < span.key_count && span.first_position + key <= row.position; ++key) {
        const StepRow& cached = cache_.at(step.key_slots[span.first_key + key]);
        EXPECT_EQ(cached.long_rope, row.long_rope);
        seen.at(cached.position) = cached.token;
      }
    }
    return seen;
  }

  std::vector<StepRow> cache_;
  uint32_t mistakes_;
};

class Rig {
 public:
  explicit Rig(const SchedulerLimits& limits)
      : limits_(limits), scheduler_(std::in_place, limits), model_(limits) {}

  const MakeBelieveModel& draft_with_a_model(uint32_t mistakes, size_t window = 1000) {
    const auto model = std::make_shared<MakeBelieveModel>(limits_, mistakes);
    const auto forward = [model](const std::shared_ptr<const Step>& step) { return model->forward(*step); };
    scheduler_.emplace(limits_, std::make_unique<DraftModel>(forward, limits_, window, kAlphabet));
    return *model;
  }
  void draft_by_lookup() { scheduler_.emplace(limits_, std::make_unique<PromptLookup>()); }
  const DraftTally& tally() { return scheduler().draft_tally(); }

  size_t add(JobId job, const std::vector<Text>& texts) {
    std::vector<Passage> passages;
    for (const Text& text : texts) {
      expected_[{job, passages.size()}] = text.answers();
      passages.push_back({text.context, text.continuation, text.to_decode});
    }
    return scheduler().add(job, passages);
  }

  void cancel(JobId job) {
    scheduler().cancel(job);
    std::erase_if(expected_, [&](const auto& entry) { return entry.first.first == job; });
  }

  // As the engine does, it plans ahead when it may, and otherwise completes the oldest step.
  void step() {
    if (scheduler().idle()) return;
    if (const auto step = scheduler().steps_under_way() < 2 ? scheduler().plan() : nullptr) {
      ASSERT_GT(step->rows.size(), 0);
      ASSERT_LE(step->rows.size(), limits_.batch_tokens);
      computed += step->rows.size();
      ++steps;
      most_under_way = std::max(most_under_way, scheduler().steps_under_way());
      return;
    }
    scheduler().complete(model_.forward(scheduler().oldest()), [&](JobId job, const Answer& answer) {
      // Throws if it is answered too often, or after it was cancelled.
      std::deque<Answer>& expected = expected_.at({job, answer.passage});
      const Answer next = expected.front();
      EXPECT_EQ(answer.decoded, next.decoded);
      const bool is_score = next.loglikelihood != 0;
      EXPECT_TRUE(!is_score || (answer.loglikelihood == next.loglikelihood && answer.greedy == next.greedy));
      expected.pop_front();
      return !expected.empty() || expected_.erase({job, answer.passage}) == 0;
    });
  }

  void finish() {
    while (!scheduler().idle() && !::testing::Test::HasFailure()) step();
    EXPECT_TRUE(expected_.empty());
  }

  size_t computed = 0;
  size_t steps = 0;
  size_t most_under_way = 0;

 private:
  Scheduler& scheduler() { return scheduler_.value(); }

  SchedulerLimits limits_;
  std::optional<Scheduler> scheduler_;
  MakeBelieveModel model_;
  std::map<std::pair<JobId, size_t>, std::deque<Answer>> expected_;
};

TEST(Scheduler, ComputesNoTokenTwice) {
  RandomInputs random;
  for (const size_t batch : {1, 7, 64, 5000}) {
    const std::vector<Text> texts = random_texts(random, 150);
    Rig rig({.batch_tokens = batch, .cache_tokens = 400});
    EXPECT_EQ(rig.add(0, texts), distinct_prefixes(texts));
    rig.finish();
    EXPECT_EQ(rig.computed, distinct_prefixes(texts));
  }
}

TEST(Scheduler, KeepsAPromptForALaterJob) {
  Rig rig({.batch_tokens = 64, .cache_tokens = 256, .idle_tokens = 128});
  const Tokens prompt(100, 1);
  rig.add(0, {{prompt, {0, 0}}});
  rig.finish();
  EXPECT_EQ(rig.add(1, {{prompt, {2, 2}}}), 1);
  rig.finish();
  // The prompt's last token is fed again, for its logits.
  EXPECT_EQ(rig.computed, 101 + 2);
}

TEST(Scheduler, KeepsWhatRequestsSharedWhileTheirOwnEndsComeAndGo) {
  Rig rig({.batch_tokens = 64, .cache_tokens = 400, .keeps_shared_prefixes = true});
  for (Token wave = 0; wave < 9; ++wave) {
    std::vector<Text> texts(4);
    for (Token i = 0; i < 4; ++i) {
      texts[i] = {Tokens(100, i / 2), {0}};
      texts[i].context.resize(130, 10 + 2 * wave + i % 2);
    }
    rig.add(wave, texts);
    rig.finish();
  }
  EXPECT_EQ(rig.computed, 2 * 100 + 9 * 4 * 30);
}

TEST(Scheduler, PlansAheadWhenScoring) {
  Rig rig({.batch_tokens = 10, .cache_tokens = 256});
  rig.add(0, {{Tokens(100, 1), {0}}});
  rig.finish();
  EXPECT_EQ(rig.most_under_way, 2);
}

TEST(Scheduler, DecodesAllItsStreamsInEachStep) {
  Rig rig({.batch_tokens = 64, .cache_tokens = 256});
  rig.add(0, {{Tokens(5, 0), {}, 30}});
  rig.step();
  rig.add(1, {{Tokens(9, 1), {}, 29}});
  rig.finish();
  EXPECT_EQ(rig.steps, 30);
  EXPECT_EQ(rig.computed, 5 + 29 + 9 + 28);
}

TEST(Scheduler, PreemptsTheLastStreamsAndWastesLittle) {
  // Any three fit at their start, and no three at their end.
  std::vector<Text> texts;
  for (Token first = 0; first < 12; ++first) texts.push_back({Tokens(50, first), {}, 250});
  Rig rig({.batch_tokens = 64, .cache_tokens = 720});
  const size_t needed = rig.add(0, texts);
  rig.finish();
  EXPECT_GT(rig.computed, needed);
  EXPECT_LT(rig.computed, 2 * needed);
  EXPECT_LT(rig.steps, 12 * 250 / 2);
}

TEST(Scheduler, StaysRightAsJobsComeAndGoInACacheThatEvicts) {
  for (uint64_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomInputs random(seed);
    Rig rig({.batch_tokens = 1 + random.below(40),
             .cache_tokens = 53 + random.below(100),  // the longest text feeds 53
             .idle_tokens = random.below(200),
             .long_rope_after = 20 + random.below(60),
             .keeps_shared_prefixes = seed % 2 == 0});
    for (JobId job = 0; job < 8; ++job) {
      std::vector<Text> texts = random_texts(random, random.below(15));
      for (Text& text : texts) {
        if (random.below(3) == 0) text.to_decode = std::exchange(text.continuation, {}).size();
        if (text.to_decode > 0) text.unwanted = random.below(text.to_decode);
      }
      rig.add(job, texts);
      for (size_t steps = random.below(24); steps > 0; --steps) rig.step();
      if (random.below(3) == 0) rig.cancel(random.below(job + 1));
    }
    rig.finish();
  }
}

TEST(Scheduler, TakesAWholeDraftInOneStepIfItIsRight) {
  Rig rig({.batch_tokens = 64, .cache_tokens = 256, .draft_tokens = 4});
  const MakeBelieveModel& drafter = rig.draft_with_a_model(0);
  rig.add(0, {{Tokens(5, 0), {}, 51}});
  rig.finish();
  EXPECT_EQ(rig.steps, 1 + 50 / 5);
  EXPECT_EQ(rig.tally().drafted, 40);
  EXPECT_EQ(rig.tally().accepted, 40);
  // Neither model computes a token twice, and the small one never feeds the last that it drafts.
  EXPECT_EQ(rig.computed, 5 + 50);
  EXPECT_EQ(drafter.computed, 5 + 50 - 1);
}

TEST(Scheduler, DropsADraftFromItsFirstWrongTokenAndReusesItsRoom) {
  Rig rig({.batch_tokens = 64, .cache_tokens = 208, .draft_tokens = 6});
  rig.draft_with_a_model(4);
  const size_t needed = rig.add(0, {{Tokens(5, 0), {}, 200}});
  rig.finish();
  const DraftTally& tally = rig.tally();
  EXPECT_GT(tally.computed_in_vain, 50);
  EXPECT_EQ(tally.computed_in_vain, tally.drafted - tally.accepted);
  EXPECT_EQ(rig.computed, needed + tally.computed_in_vain);
  EXPECT_EQ(rig.steps, 200 - tally.accepted);
}

TEST(Scheduler, ShortensDraftsToGiveEveryStreamItsRow) {
  Rig rig({.batch_tokens = 8, .cache_tokens = 512, .draft_tokens = 7});
  rig.draft_with_a_model(0);
  rig.add(0, {{{0}, {}, 21}, {{1}, {}, 21}, {{2}, {}, 21}, {{3}, {}, 21}});
  rig.finish();
  EXPECT_EQ(rig.steps, 1 + 20 / 2);
  EXPECT_EQ(rig.tally().drafted, 4 * 10);
}

TEST(Scheduler, KeepsStreamsWithDraftsTogetherInACacheThatJustHoldsThem) {
  Rig rig({.batch_tokens = 256, .cache_tokens = 2 * size_t{144}, .draft_tokens = 3});
  rig.draft_with_a_model(0);
  rig.add(0, {{Tokens(80, 0), {}, 61}, {Tokens(80, 1), {}, 61}});
  rig.finish();
  EXPECT_EQ(rig.steps, 1 + 60 / 4);
}

// Replies share their drafts by chance, and new jobs run through drafts that are under way.
TEST(Scheduler, StaysRightWhateverIsDrafted) {
  DraftTally total;
  for (uint64_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomInputs random(seed);
    Rig rig({.batch_tokens = 1 + random.below(60),
             .cache_tokens = 67 + random.below(300),  // the longest text feeds 67
             .idle_tokens = random.below(200),
             .long_rope_after = 20 + random.below(80),
             .keeps_shared_prefixes = seed % 2 == 0,
             .draft_tokens = 1 + random.below(8)});
    if (seed % 3 == 0) rig.draft_by_lookup();
    if (seed % 3 != 0) rig.draft_with_a_model(2 + seed % 5, 30 + random.below(60));
    std::vector<Text> texts = random_texts(random, 6);
    for (JobId job = 0; job < 5; ++job) {
      for (Text& text : texts) {
        text.to_decode = random.below(21);
        text.unwanted = text.to_decode == 0 ? 0 : random.below(text.to_decode);
        text.continuation.assign(text.to_decode == 0 ? 6 : 0, likeliest(text.context));
      }
      rig.add(job, texts);
      for (size_t steps = random.below(24); steps > 0; --steps) rig.step();
      if (random.below(3) == 0) rig.cancel(random.below(job + 1));
    }
    rig.finish();
    total = {total.drafted + rig.tally().drafted, total.accepted + rig.tally().accepted};
  }
  EXPECT_GT(total.accepted, 1000);
  EXPECT_GT(total.drafted, total.accepted + 1000);
}

}  // namespace
}  // namespace assay::testing
