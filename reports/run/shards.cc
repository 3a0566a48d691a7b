#include "reports/run/shards.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/json.h"
#include "base/text.h"
#include "reports/run/lookup.h"
#include "reports/run/rescoring.h"
#include "reports/run/run_folder.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPlaces = "shard.json";
constexpr int64_t kMostShards = 100'000;

struct Part {
  RunShard shard;
  Value manifest;  // without the shard
  Run run;
  Field places;
};

Value without_shard(const Value& document) {
  Value::Map settings = at(document, {"settings"}).map();
  std::erase_if(settings, [](const auto& setting) { return setting.first == "shard"; });
  Value::Map whole = document.map();
  set_member(whole, "settings", std::move(settings));
  return whole;
}

Part read_part(const fs::path& folder) {
  Run run = read_run(folder);
  if (at(run.description, {"settings", "shard"}).is_null())
    throw bad_input({folder}, "this run is not a shard", "Name only those that were run with --shard I/N.");
  const Field manifest = RunFolder::read_manifest(folder);
  const RunShard shard = read_run_shard(manifest.at("settings").at("shard"));
  const Field places = read_json_file(folder / kPlaces);
  expect_known_format(places);
  return {shard, without_shard(manifest.value()), std::move(run), places.at("suites")};
}

void expect_same_run(const Part& first, const Part& other) {
  std::vector<std::string> differences = differences_between(first.manifest, other.manifest);
  if (other.shard.count != first.shard.count)
    differences.push_back(
        fmt::format("the number of shards was {}, and is now {}", first.shard.count, other.shard.count));
  if (differences.empty()) return;
  throw bad_input({other.run.folder},
                  fmt::format("this shard has another model or setting than {}:\n  {}", first.run.folder,
                              join(differences, "\n  ")),
                  "Run all shards with one build and one command. On unlike x86 machines, add --isa avx2.");
}

// The parts are in order.
void expect_each_once(const std::vector<Part>& parts) {
  const size_t count = parts.front().shard.count;
  const auto index_of = [](const Part& part) { return part.shard.index; };
  if (const auto twice = std::ranges::adjacent_find(parts, {}, index_of); twice != parts.end()) {
    throw bad_input(
        {twice[1].run.folder},
        fmt::format("this overlaps with {}: both are shard {}", twice->run.folder, to_string(twice->shard)),
        "Name each shard once.");
  }
  if (parts.size() == count) return;
  constexpr size_t kMostNamed = 12;
  std::vector<std::string> missing;
  for (size_t index = 1; index <= count && missing.size() < kMostNamed; ++index) {
    if (!std::ranges::binary_search(parts, index, {}, index_of)) missing.push_back(to_string({index, count}));
  }
  throw bad_input({},
                  fmt::format("{} of the {} shards {} missing: {}{}", count - parts.size(), count,
                              missing.size() == 1 ? "is" : "are", join(missing, ", "),
                              count - parts.size() > kMostNamed ? ", ..." : ""),
                  "Run each with its --shard, and name its folder too.");
}

std::vector<ItemRecord> take_items(std::vector<Part>& parts, const std::string& suite) {
  constexpr const char* kRestore = "Restore the folder, or run that shard again in a new one.";
  std::map<size_t, ItemRecord> by_place;
  const Field expected = parts.front().places.at(suite).at("items");
  for (Part& part : parts) {
    const Field listed = part.places.at(suite).at("places");
    const std::vector<Field> places = listed.items();
    const auto own = std::ranges::find(part.run.suites, suite, &SuiteRun::name);
    if (own == part.run.suites.end() || own->items.size() != places.size())
      throw listed.error("these are not the items of " + excerpt(suite) + " in items.jsonl", kRestore);
    for (size_t i = 0; i < places.size(); ++i) {
      const size_t place = places[i].count_between(0, expected.integer_from(1) - 1);
      if (!by_place.try_emplace(place, std::move(own->items[i])).second)
        throw listed.error("item " + excerpt(own->items[i].id) + " is in another shard too", kRestore);
    }
  }
  if (std::ssize(by_place) != expected.integer()) {
    throw expected.error(
        fmt::format("the shards have {} of the {} items of {}", by_place.size(), expected.integer(), suite),
        kRestore);
  }
  std::vector<ItemRecord> items;
  items.reserve(by_place.size());
  for (auto& [place, item] : by_place) items.push_back(std::move(item));
  return items;
}

Value::Map work_of(const std::vector<Part>& parts) {
  std::map<std::string, double> sums;
  double peak = 0;
  for (const Part& part : parts) {
    const Field work = field_at({part.run.folder + "/run.json"}, part.run.description).at("work");
    for (const Field& figure : work.members()) sums[figure.key()] += figure.number();
    peak = std::max(peak, work.at("peak_memory_bytes").number());
  }
  const auto count = [&](const char* key) { return std::pair(key, static_cast<int64_t>(sums[key])); };
  Value::Map work = {count("tokens_requested"),
                     count("tokens_computed"),
                     {"seconds", sums["seconds"]},
                     count("items_resumed"),
                     {"peak_memory_bytes", static_cast<int64_t>(peak)},
                     {"shards", parts.size()}};
  if (sums["tokens_drafted"] > 0)
    work.insert(work.end(), {count("tokens_drafted"),
                             count("tokens_accepted"),
                             {"acceptance_rate", sums["tokens_accepted"] / sums["tokens_drafted"]}});
  return work;
}

Value description_of(const std::vector<Part>& parts) {
  std::string finished;
  for (const Part& part : parts)
    finished = std::max(finished, field_at({part.run.folder}, part.run.description).text_or("finished", ""));
  Value::Map description = without_shard(parts.front().run.description).map();
  set_member(description, "finished", finished);
  set_member(description, "work", work_of(parts));
  return description;
}

std::vector<std::string> attributes_of(const SuiteRun& suite) {
  std::vector<std::string> names;
  if (const auto listed = field_at({"run.json"}, suite.entry).find("attributes")) {
    for (const Field& name : listed->items()) names.push_back(name.text());
  }
  return names;
}

}  // namespace

RunShard read_run_shard(const Field& text) {
  const std::vector<std::string> numbers = split(text.text(), '/');
  const int64_t index = parse_integer(strip(numbers.front())).value_or(0);
  const int64_t count = parse_integer(strip(numbers.back())).value_or(0);
  if (numbers.size() != 2 || index < 1 || index > count || count > kMostShards) {
    throw text.error(excerpt(text.text()) + " is not a shard",
                     fmt::format("Write I/N, as in 1/3: I counts from 1 to N, and N is at most {}.",
                                 with_commas(kMostShards)));
  }
  return {static_cast<size_t>(index), static_cast<size_t>(count)};
}

std::string to_string(const RunShard& shard) { return fmt::format("{}/{}", shard.index, shard.count); }

void write_shard_places(const fs::path& folder, const std::vector<ShardPlaces>& suites) {
  Value::Map by_name;
  for (const auto& [suite, items, places] : suites)
    by_name.emplace_back(suite, Value::Map{{"items", items}, {"places", Value::list_of(places)}});
  write_file_atomically(folder / kPlaces,
                        to_json(Value::Map{{"format", kRunFormat}, {"suites", std::move(by_name)}}) + "\n");
}

MergedRun merge_runs(const std::vector<std::string>& folders) {
  std::vector<Part> parts;
  for (const std::string& folder : folders) {
    parts.push_back(read_part(folder));
    expect_same_run(parts.front(), parts.back());
  }
  std::ranges::stable_sort(parts, {}, [](const Part& part) { return part.shard.index; });
  expect_each_once(parts);

  MergedRun merged{parts.front().manifest, assemble_run("", {description_of(parts), "run.json"}, {})};
  for (SuiteRun& suite : merged.run.suites) {
    suite.items = take_items(parts, suite.name);
    merged.summaries.push_back(summarize_again(merged.run, suite, attributes_of(suite)));
  }
  return merged;
}

}  // namespace assay
