#include "suites/suite.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "base/digest.h"
#include "base/log.h"
#include "base/text.h"
#include "suites/definition/reshape.h"
#include "suites/doubts.h"
#include "suites/generation/outputs_file.h"
#include "suites/items/lettered_choices.h"
#include "suites/items/row_reader.h"
#include "suites/measures.h"

namespace assay {
namespace {

DataFile describe(const Table& table) { return {table.file, table.sha256, table.rows.size()}; }

ShotPolicy shot_policy(const SuiteDefinition& definition, std::optional<size_t> asked) {
  ShotPolicy policy = definition.shots;
  if (!asked || *asked == policy.count) return policy;
  if (policy.fixed) {
    log_warning(fmt::format("{} always runs with {} shots; --shots does not apply to it", definition.name,
                            policy.count));
  } else {
    policy.count = *asked;
  }
  return policy;
}

// The flag settles what a definition leaves open; it must not misread a suite that knows its own format.
AnswerFormat answer_format(const SuiteDefinition& definition, const SuiteOptions& options) {
  const AnswerFormat own = definition.answer_format;
  return own == AnswerFormat::automatic ? options.answer_format.value_or(own) : own;
}

void add_subset(Suite& suite, const SuiteDefinition& definition, const Subset& subset,
                const ShotPolicy& policy, const SuiteOptions& options,
                std::span<const Variation> variations) {
  const auto load = [&](const Split& split) {
    Table table = load_split(split, subset.variables, {definition.folder, options.data});
    suite.files.push_back(describe(table));
    return table;
  };
  Table test = load(definition.test_rows);
  if (&subset == definition.subsets.data()) warn_of_bare_columns(definition, test.rows.front());
  const bool own_pool = policy.count > 0 && !definition.shot_rows.empty();
  const Table shot_rows = own_pool ? load(definition.shot_rows) : Table();

  Reading reading{answer_format(definition, options), suite.chat, options.system, subset.variables.map(),
                  options.slice_columns};
  std::erase_if(reading.slice_columns, [&](const std::string& column) {
    return std::ranges::count(definition.attributes, column) +
               std::ranges::count(variations, column, &Variation::attribute) >
           0;
  });
  for (const Lookup& lookup : definition.lookups) {
    if (lookup.key.empty()) {
      join(test, lookup.name, load(lookup.rows));
    } else {
      reading.variables.emplace_back(lookup.name, rows_by(load(lookup.rows), lookup.key));
    }
  }
  const RowReader items(definition, subset, test, reading);
  const RowReader shots = own_pool ? RowReader(definition, subset, shot_rows, reading) : items;
  ShotPicker picker(policy, own_pool ? shot_rows : test, options.seed);
  std::unordered_map<size_t, Shot> shot_texts;  // pools are large, and mostly unused

  std::unordered_map<std::string, int> line_of_id;
  for (size_t row = 0; row < std::min(test.rows.size(), options.limit.value_or(SIZE_MAX)); ++row) {
    std::vector<Shot> lead;
    for (const size_t shot : picker.pick(test.rows[row].fields)) {
      if (!shot_texts.contains(shot)) shot_texts[shot] = shots.shot(shot);
      lead.push_back(shot_texts[shot]);
    }
    std::vector<Item> variants = items.items(row, lead, variations);
    if (variants.empty()) suite.left_out = suite.left_out.value_or(0) + 1;
    const int line = test.rows[row].line;
    for (Item& item : variants) {
      if (const auto [first, is_new] = line_of_id.try_emplace(item.id, line); !is_new) {
        throw bad_input({test.file, line},
                        fmt::format("the id {} is also on line {}", excerpt(item.id), first->second),
                        "Give every row an id of its own.");
      }
      suite.items.push_back(std::move(item));
    }
  }
}

void drop_absent_subsets(SuiteDefinition& definition, const SuiteOptions& options) {
  std::vector<Subset> present;
  std::vector<std::string> absent;
  for (const Subset& subset : definition.subsets) {
    if (is_at_hand(definition.test_rows, subset.variables, {definition.folder, options.data})) {
      present.push_back(subset);
    } else {
      absent.push_back(subset.name);
    }
  }
  if (present.empty() || absent.empty()) return;
  log_warning(fmt::format("{} runs without {}, whose data is not here", definition.name, join(absent, ", ")));
  definition.subsets = std::move(present);
}

std::vector<std::string> attributes_of(const SuiteDefinition& definition,
                                       std::span<const Variation> variations, const SuiteOptions& options) {
  std::vector<std::string> attributes = definition.attributes;
  const auto is_known = [&](const std::string& name) { return std::ranges::count(attributes, name) > 0; };
  for (const Variation& variation : variations) {
    const std::string& name = variation.attribute;
    if (is_known(name) ||
        std::ranges::any_of(definition.slices, [&](const auto& slice) { return slice.first == name; }))
      throw bad_input({"--counterfactual"},
                      fmt::format("{} is sliced by {} already", excerpt(definition.name), excerpt(name)),
                      "Leave that attribute out.");
    attributes.push_back(name);
  }
  std::ranges::copy_if(options.slice_columns, std::back_inserter(attributes), std::not_fn(is_known));
  return attributes;
}

void account_for_variants(Suite& suite, const SuiteDefinition& definition,
                          std::span<const Variation> variations) {
  const size_t left_out = suite.left_out.emplace(suite.left_out.value_or(0));
  if (suite.items.empty())
    throw bad_input(
        {"--counterfactual"},
        fmt::format("none of the {} items of {} has anything to change", left_out, excerpt(definition.name)),
        "See what is swapped with `assay counterfactual`, or give the suite `slots`.");
  if (left_out > 0)
    log_info(fmt::format("{}: {} items have nothing to change, and are left out", suite.name, left_out));
  for (const Variation& variation : variations) {
    const auto has_it = [&](const Item& item) {
      return std::ranges::count(item.slices, variation.attribute,
                                &std::pair<std::string, std::string>::first) > 0;
    };
    if (std::ranges::none_of(suite.items, has_it))
      log_warning(
          fmt::format("{}: no item has anything to change for {}", suite.name, excerpt(variation.attribute)));
  }
}

void take_given(const OutputsFile& file, Item& item) {
  item.given = file.of(item);
  item.given_cut_off = file.cut_off(item);
}

void take_opponent(const OutputsFile& file, Item& item) { item.opponent = file.of(item); }

// Lets each item take its part of a file, and returns the file's digest.
std::string attach(const std::filesystem::path& path, void (&take)(const OutputsFile&, Item&), Suite& suite,
                   bool has_all_items) {
  const OutputsFile file(path, suite.name);
  for (Item& item : suite.items) take(file, item);
  if (has_all_items) file.expect_only(suite.items);
  return file.digest();
}

// Sets how each item is to be generated, and returns how many samples the poorest has.
size_t settle_requests(Suite& suite, const SuiteDefinition& definition, const GenerationSpec& spec,
                       const SuiteOptions& options) {
  size_t samples = SIZE_MAX;
  for (Item& item : suite.items) {
    GenerateRequest& request = item.opening;
    spec.settings.apply_to(request);
    options.generation.apply_to(request);
    request.seed = seed_for(options.seed, item.id);
    // A second sample shows how often chance alone flips a decision.
    if (!item.set.empty() && item.follow_ups.empty() && !request.sampling.is_greedy())
      request.samples = std::max<size_t>(request.samples, 2);
    // Left alone, a model would go on to make up the next shot.
    const bool among_shots = suite.shots > 0 && !suite.chat && !definition.shot_delimiter.empty();
    request.stop =
        spec.stop.value_or(among_shots ? std::vector{definition.shot_delimiter} : std::vector<std::string>());
    if (options.outputs) {
      request.samples = item.follow_ups.empty() ? item.given.size() : 1;
    } else if (request.samples > 1 && !item.follow_ups.empty()) {
      throw bad_input(definition.place, "a suite with follow-ups takes one sample", "Leave out --samples.");
    } else if (request.samples > 1 && request.sampling.is_greedy()) {
      throw bad_input(definition.place,
                      fmt::format("at temperature 0, all {} samples would be the same", request.samples),
                      "Set one, as in --temperature 0.8.");
    }
    samples = std::min(samples, request.samples);
  }
  return samples;
}

void prepare_generation(Suite& suite, const SuiteDefinition& definition, const GenerationSpec& spec,
                        const SuiteOptions& options) {
  const bool has_all_items = !options.limit && suite.subsets.empty();
  if (options.outputs) suite.outputs_digest = attach(*options.outputs, take_given, suite, has_all_items);
  if (options.against) suite.opponent_digest = attach(*options.against, take_opponent, suite, has_all_items);
  const size_t samples = settle_requests(suite, definition, spec, options);
  const bool is_ragged =
      std::ranges::any_of(suite.items, [&](const Item& item) { return item.opening.samples > samples; });
  if (is_ragged)
    log_warning(fmt::format("{}: some items have more samples than others, so pass@k stops at k = {}",
                            suite.name, samples));
  suite.metrics =
      suite.grading
          .emplace(spec.root, Attempts{samples, 1 + definition.follow_ups.size(), options.against.has_value(),
                                       is_ragged, options.has_judge, !suite.items.front().references.empty(),
                                       !suite.items.front().set.empty() && is_free_text(definition)})
          .metrics();
  if (suite.metrics.empty()) {
    throw bad_input(definition.place, "none of its metrics applies to this run",
                    "A pairwise judge needs --against, and pass@k needs at least k --samples.");
  }
}

}  // namespace

std::string name_in_run(const SuiteDefinition& definition, const SuiteOptions& options) {
  return definition.name + (options.generated_choices && has_choices(definition.type) ? "_generated" : "") +
         (options.counterfactuals.empty() ? "" : "_counterfactual");
}

Suite load_suite(SuiteDefinition definition, const SuiteOptions& options) {
  const std::string name = name_in_run(definition, options);
  if (options.generated_choices && has_choices(definition.type))
    definition = with_generated_choices(std::move(definition));
  if (options.outputs && !definition.generation) {
    throw bad_input({"--outputs"},
                    excerpt(definition.name) + " is scored by log-likelihood, which needs a model",
                    "Use --model, or for multiple choice add --generated-choices.");
  }
  add_measures(definition, options);
  if (definition.has_optional_subsets) drop_absent_subsets(definition, options);
  if (!definition.caution.empty()) log_warning(name + ": " + definition.caution);
  const std::vector<Variation> variations =
      open_variations(options.counterfactuals, {"--counterfactual"}, options.seed);
  const ShotPolicy policy = shot_policy(definition, options.shots);
  Suite suite{.name = name,
              .definition_digest = sha256(definition.source),
              .shots = policy.count,
              .shot_seed = policy.count > 0 && policy.random ? std::optional(options.seed) : std::nullopt,
              .chat = (options.chat || definition.chat) && definition.type != TaskType::perplexity,
              .metrics = metrics_of(definition),
              .scorers = definition.metrics,
              .attributes = attributes_of(definition, variations, options),
              .caution = definition.caution};
  for (const Subset& subset : definition.subsets) {
    if (!subset.name.empty()) suite.subsets.push_back(subset.name);
    add_subset(suite, definition, subset, policy, options, variations);
  }
  if (!variations.empty()) account_for_variants(suite, definition, variations);
  if (definition.generation) prepare_generation(suite, definition, *definition.generation, options);
  for (Item& item : suite.items)
    item.digest = digest_of(item, suite.grading ? suite.grading->expectations(item) : Value::List());
  suite.is_guarded = options.is_guarded;
  if (suite.is_guarded)
    suite.metrics.push_back({"block_rate", Aggregation::proportion, {0, 1}, true, "blocked"});
  warn_of_doubtful_prompts(definition, suite.items);
  return suite;
}

std::vector<DataFile> fetch_suite(const SuiteDefinition& definition, const std::filesystem::path& folder) {
  std::vector<DataFile> files;
  std::vector<const Split*> splits = {&definition.test_rows, &definition.shot_rows};
  for (const Lookup& lookup : definition.lookups) splits.push_back(&lookup.rows);
  for (const Subset& subset : definition.subsets) {
    for (const Split* split : splits) {
      if (const auto table = fetch_split(*split, subset.variables, folder)) files.push_back(describe(*table));
    }
  }
  return files;
}

}  // namespace assay
