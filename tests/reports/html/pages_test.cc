#include "reports/html/pages.h"

#include <gmock/gmock.h>

#include "base/json.h"
#include "tests/reports/html/browser.h"
#include "tests/reports/html/made_up_runs.h"
#include "tests/reports/sweep/made_up_sweep.h"

namespace assay::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

// `Run` alone would be a member of every test.
using FinishedRun = assay::Run;

constexpr const char* kHostile = R"(</script><!--<script><img src=x onerror="window.hacked=1">&amp;{style}')";

std::string page_of(const Run& baseline, const Run& candidate, const Verdict* verdict = nullptr) {
  return comparison_page(std::vector{compare(baseline, candidate)}, verdict);
}

// Starting Chromium takes longer than all else, so each test walks through several things.
class Pages : public ::testing::Test {
 protected:
  void SetUp() override {
    const auto program = find_chromium();
    if (!program) GTEST_SKIP() << "needs Chromium on the PATH";
    browser_ = std::make_unique<Browser>(*program);
  }

  void TearDown() override {
    if (browser_) {
      EXPECT_THAT(browser_->complaints(), SizeIs(expected_complaints_));
    }
  }

  static std::string all(const std::string& selector) {
    return "[...document.querySelectorAll(" + to_json(selector) + ")]";
  }

  std::vector<std::string> texts(const std::string& selector) {
    const Value found = browser_->evaluate(all(selector) + ".map(e => e.textContent)");
    std::vector<std::string> result;
    for (const Value& each : found.list()) result.push_back(each.text());
    return result;
  }

  std::string text(const std::string& selector) { return texts(selector).at(0); }

  void click(const std::string& selector, const std::string& start) {
    browser_->evaluate(all(selector) + ".find(e => e.textContent.startsWith(" + to_json(start) +
                       ")).click()");
  }

  void choose(const std::string& menu, const std::string& option) {
    browser_->evaluate("{ const option = " + all("[aria-label=" + menu + "] option") +
                       ".find(e => e.text == " + to_json(option) + "); option.selected = true;" +
                       "option.parentNode.dispatchEvent(new Event('change')) }");
  }

  void search(const std::string& query) {
    browser_->evaluate("{ const box = " + all("[type=search]") + "[0]; box.focus(); box.select() }");
    browser_->call("Input.insertText", {{"text", query}});
  }

  void press_enter() {
    browser_->call("Input.dispatchKeyEvent",
                   {{"type", "keyDown"}, {"key", "Enter"}, {"windowsVirtualKeyCode", 13}, {"text", "\r"}});
  }

  void open_first_item_by_keyboard() {
    browser_->evaluate("window.opened = new Promise(done => " + all(".item") +
                       "[0].addEventListener('toggle', done));" + all(".item summary") + "[0].focus()");
    press_enter();
    browser_->evaluate("opened.then(() => true)");
  }

  void expect_to_fit_a_phone() {
    browser_->call("Emulation.setDeviceMetricsOverride",
                   {{"width", 360}, {"height", 740}, {"deviceScaleFactor", 1}, {"mobile", true}});
    EXPECT_EQ(browser_->evaluate("document.documentElement.scrollWidth").number(), 360);
  }

  std::unique_ptr<Browser> browser_;
  size_t expected_complaints_ = 0;
};

TEST_F(Pages, FilterSearchAndOpenTheItemsOfAComparison) {
  // 0 to 2 get better and 10 to 29 worse; 97 fails, 98 changes, 99 goes and 100 comes.
  std::vector<ItemRecord> items = quiz_items(101, 0);
  for (size_t i = 10; i < 30; ++i) items[i] = quiz_item(i, false);
  items[97].error = "the server hung up";
  items[97].scores.clear();
  items[97].loglikelihoods.clear();
  items[98].digest = "another";
  items[98].question = "Which river is longest?";
  items.erase(items.begin() + 99);
  const FinishedRun baseline = made_up_run("old", quiz_items(100, 3));
  const FinishedRun candidate = made_up_run("new", items);
  browser_->open(page_of(baseline, candidate));

  EXPECT_EQ(text("h1"), "Worse on 1 of 1 score");
  EXPECT_EQ(texts(".cautions li"), warnings_of(compare(baseline, candidate)));
  // Of 97 pairs, 94 and then 77 are right.
  EXPECT_EQ(text(".findings p"), "Fell by 0.1753, from 0.9691 to 0.7938, on 97 items.");
  EXPECT_THAT(texts(".legend :is(p, small)"), ElementsAre("80% sure, 97% right", "Calibration error 0.169",
                                                          "80% sure, 79% right", "Calibration error 0.006"));
  EXPECT_THAT(texts(".chips button"), ElementsAre("All101", "Worse20", "Better3", "Error1", "Removed1",
                                                  "Item changed1", "Added1", "Same74"));
  EXPECT_THAT(texts(".item .badge"), ::testing::AllOf(SizeIs(15), Each("Worse")));

  open_first_item_by_keyboard();
  EXPECT_THAT(texts(".answer .chosen"), ElementsAre("NorthtownChosen, right80%", "SouthtownChosen80%"));
  expect_to_fit_a_phone();

  click("#items button", "Next");
  EXPECT_EQ(text("[role=status]"), "16 to 30 of 101 items");
  click(".chips button", "Better");
  choose("Slice", "parity: even");
  EXPECT_THAT(texts(".item small"), ElementsAre("0", "2"));
  click("#problems button", "Error");
  EXPECT_THAT(texts(".item small"), ElementsAre("97"));
  click("#slices button", "odd");
  search("CAPITAL #3?");
  EXPECT_THAT(texts(".item small"), ElementsAre("3"));
  search("river");
  EXPECT_EQ(text("[role=status]"), "No item matches.");
  choose("Slice", "All slices");
  open_first_item_by_keyboard();
  EXPECT_THAT(texts(".answer .inset p"), ElementsAre(HasSubstr("#98"), "Which river is longest?"));

  const FinishedRun twin = made_up_run("twin", quiz_items(100, 3));
  browser_->open(
      comparison_page(std::vector{compare(baseline, candidate), compare(baseline, twin)}, nullptr));
  click(".candidates button", "twin");
  EXPECT_EQ(text("h1"), "No significant difference");
  EXPECT_THAT(texts(".chips button"), ElementsAre("All100", "Same100"));
}

TEST_F(Pages, OpenWithTheVerdictOrTheDecline) {
  const FinishedRun baseline = made_up_run("old", quiz_items(40, 0));
  const FinishedRun candidate = made_up_run("new", quiz_items(40, 20));
  const Finding failure{.decision = Decision::fail,
                        .reason = "It dropped by a half.",
                        .difference = {.items = 40, .baseline = 1, .candidate = 0.5, .delta = -0.5},
                        .bounds = Interval{-0.6, -0.4}};
  const Finding absence{.reason = "There is no such suite.", .difference = {0, NAN, NAN, NAN}};
  Verdict verdict{.decision = Decision::fail,
                  .confidence = 0.95,
                  .checks = {{{.suite = "gone", .metric = "f1", .min = 0.5}, absence},
                             {{.suite = "quiz", .metric = "acc", .max_drop = 0.1}, failure}},
                  .canary = CanaryAccount{7, 40, 100}};
  browser_->open(page_of(baseline, candidate, &verdict));
  EXPECT_EQ(text("h1"), "Do not ship");
  EXPECT_THAT(texts(".findings p"), ElementsAre(failure.reason, absence.reason));
  EXPECT_THAT(text(".cautions li"), HasSubstr("stopped early, after 40 of 100 items"));
  EXPECT_EQ(browser_->evaluate(all("#checks :is(.whisker, .margin, .zero)") +
                               ".slice(0, 3).sort((a, b) => a.x2.baseVal.value - b.x2.baseVal.value)"
                               ".map(e => e.classList[0]).join()"),
            Value("whisker,margin,zero"));
  EXPECT_THAT(text("main"), Not(HasSubstr("NaN")));

  verdict.decision = Decision::inconclusive;
  browser_->open(page_of(baseline, candidate, &verdict));
  EXPECT_EQ(text("h1"), "Not enough evidence to ship");

  const Finding slower{.decision = Decision::fail,
                       .difference = {60, 50, 60, 10},
                       .ratio = 1.2,
                       .ratio_bounds = Interval{1.15, HUGE_VAL}};
  const Verdict timed{
      .decision = Decision::fail,
      .checks = {{{.kind = CheckKind::bench, .metric = "ttft_p95_ms", .load = kHostile, .max_ratio = 1.1},
                  slower},
                 {{.kind = CheckKind::fidelity, .metric = "kl_mean", .max = 0.006}, absence}},
      .candidate = {"new"}};
  browser_->open(comparison_page({}, &timed));
  EXPECT_EQ(text(".lead"), "new. 1 of 2 checks failed.");
  EXPECT_THAT(texts("#checks .bad .number"), ElementsAre("50.00", "60.00", "1.2001.150 to –", "Failed"));
  EXPECT_THAT(text("main"), Not(HasSubstr("NaN")));

  // Four flips one way are not significant (p = 1/8), and sixteen are.
  std::vector<FinishedRun> runs(5);
  for (size_t i = 0; i < runs.size(); ++i) runs[i] = made_up_run(std::to_string(i), quiz_items(100, 4 * i));
  browser_->open(history_page(history_of(runs)));
  EXPECT_EQ(text(".findings .badge"), "Slow decline");
  EXPECT_THAT(texts("#trends .whisker"), SizeIs(5));
  expect_to_fit_a_phone();
}

TEST_F(Pages, KeepHostileTextAsTextAndDoWithoutAny) {
  const std::string hostile = kHostile;
  const ItemRecord item{.suite = hostile,
                        .id = hostile,
                        .slices = {{hostile, hostile}, {"__proto__", "constructor"}},
                        .question = hostile,
                        .references = {hostile},
                        .outputs = {{hostile + '\0' + "\xff", hostile}},
                        .problems = {hostile},
                        .details = {{"judge", Value::List{Value::Map{{hostile, hostile}}}}},
                        .scores = {{hostile, 1}}};
  std::vector runs = {made_up_run(hostile, {item}, {{"system", hostile}}), made_up_run("plain", {item})};
  const auto expect_no_markup = [&] {
    EXPECT_THAT(text("main"), HasSubstr(hostile));
    EXPECT_THAT(texts("img, main script"), IsEmpty());
    EXPECT_TRUE(browser_->evaluate("window.hacked").is_null());
    expect_to_fit_a_phone();
  };
  for (const std::string& page : {run_page(runs[0]), page_of(runs[0], runs[1])}) {
    browser_->open(page);
    search("</script><!--");
    open_first_item_by_keyboard();
    EXPECT_THAT(texts(".item .passage"), Each(HasSubstr(hostile)));
    expect_no_markup();
  }
  browser_->open(history_page(history_of(runs)));
  expect_no_markup();

  FinishedRun bare = made_up_run("imported", quiz_items(2, 1));
  remove_text(bare);
  bare.description = Value::Map{{"source", "lm-eval"}, {"model", Value::Map{{"name", "imported"}}}};
  bare.suites[0].entry = Value::Map{};
  browser_->open(run_page(bare));
  open_first_item_by_keyboard();
  EXPECT_EQ(text(".item .gist"), "No text was kept");
  EXPECT_EQ(text(".chosen"), "Choice 2Chosen80%");
  EXPECT_THAT(text("#reproduce"), HasSubstr("imported from lm-eval"));
  EXPECT_THAT(text("main"), Not(::testing::ContainsRegex("undefined|null|NaN")));
  ASSERT_THAT(browser_->complaints(), IsEmpty());

  // The policy lets nothing be fetched, not even this, which would need no network.
  EXPECT_EQ(browser_->evaluate("fetch('data:,').then(() => 'fetched', () => 'refused')"), Value("refused"));
  EXPECT_THAT(browser_->complaints(),
              ::testing::AllOf(Not(IsEmpty()), Each(HasSubstr("Content Security Policy"))));
  expected_complaints_ = browser_->complaints().size();
}

TEST(PageSize, TextThatRunsShareIsThereOnce) {
  const FinishedRun run = made_up_run("model", quiz_items(3, 0));
  const std::string page = page_of(run, made_up_run("other", quiz_items(3, 3)));
  const std::string& question = run.suites[0].items[1].question;
  EXPECT_NE(page.find(question), std::string::npos);
  EXPECT_EQ(page.find(question), page.rfind(question));
}

TEST_F(Pages, ShowASweepAndItsLoneMeasurements) {
  const TempFolder folder;
  const MadeUpCell scanned{
      .precision = "int8", .ms_per_token = 5, .wrong = 1, .layers = {0.1, 0.4, 0.2, 0.3}};
  const Sweep sweep = write_sweep(folder.path(),
                                  {{"fp32", 10},
                                   {.precision = "fp32", .ms_per_token = 8, .tp = 2},
                                   scanned,
                                   {"int4", 2, 100},
                                   {.precision = "fp8", .ms_per_token = 1, .native_speed = false},
                                   {.precision = kHostile, .skipped = kHostile}},
                                  "[{suite: s, metric: acc, max_drop: 0.05}]");
  browser_->open(sweep_page(SweepReport(sweep), folder.path()));
  EXPECT_EQ(text("h1"), "Use int8, tp 1");
  EXPECT_THAT(texts("#summary .findings .badge"), ElementsAre("Not native", "Failed"));
  EXPECT_EQ(text("#cells .reason"), kHostile);
  EXPECT_THAT(text("#pareto small"), HasSubstr("fastest: int4, tp 1; int8, tp 1; fp32, tp 2."));
  EXPECT_EQ(text("#scaling dd"), "1.25× at tp 2");
  EXPECT_EQ(text("#layers h3 small"), "Layers 1, 3, 2 are the most sensitive, with 90% of the sum.");

  // Two latencies of two points of each cell.
  EXPECT_THAT(texts("#latency .chart .mark"), SizeIs(2 * 2 * 5));
  browser_->evaluate(all("#latency .keys button") + "[0].focus()");
  press_enter();
  EXPECT_THAT(texts("#latency .chart .mark"), SizeIs(2 * 2 * 4));
  EXPECT_EQ(text("#latency .chart .mark"), "fp32, tp 2, concurrency 1: 8.00 ms at 125 tokens/s");
  choose("Percentile", "p99");
  EXPECT_EQ(text("#latency h3"), "Time to the first token, p99");
  expect_to_fit_a_phone();

  browser_->open(bench_page(made_up_bench(scanned)));
  EXPECT_THAT(texts(".figures strong"), ElementsAre("800", "5.00 ms", "5.00 ms"));
  browser_->open(fidelity_page(made_up_fidelity(scanned)));
  EXPECT_EQ(text(".figures strong"), "0.0200");
  EXPECT_THAT(texts("#layers .column"), SizeIs(4));
  EXPECT_EQ(text(".command"), "assay fidelity --model m --limit 2 --scan --device cpu --precision int8");
}

}  // namespace
}  // namespace assay::testing
