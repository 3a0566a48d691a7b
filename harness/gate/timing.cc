#include "harness/gate/timing.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/digest.h"
#include "base/log.h"
#include "harness/gate/side_model.h"
#include "harness/load/bench_run.h"
#include "reports/gate/timing_check.h"
#include "reports/gate/timing_terms.h"
#include "reports/run/lookup.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// A stored point stands for the policy's load that has its traffic. If the policy describes none, an unnamed
// one stands for whatever its checks name.
Bench as_named(Bench stored, const std::vector<Load>& loads, const Policy& policy) {
  std::vector<LoadPoint> points;
  const auto add = [&](const LoadPoint& point, const std::string& name) {
    points.emplace_back(point).load.name = name;
  };
  for (const LoadPoint& point : stored.points) {
    for (const Load& load : loads) {
      if (is_same_traffic(load, point.load)) add(point, load.name);
    }
    if (!loads.empty()) continue;
    std::set<std::string> names;
    for (const Check& check : policy.checks) {
      if (check.kind == CheckKind::bench && (point.load.name.empty() || point.load.name == check.load))
        names.insert(check.load);
    }
    for (const std::string& name : names) add(point, name);
  }
  stored.points = std::move(points);
  return stored;
}

// A, B, B, A and so on, so that a steady drift in the machine's speed falls on both alike.
std::vector<LoadPoint> alternate(const std::vector<LoadTarget*>& targets, const Load& load) {
  for (LoadTarget* target : targets) target->warm_up(load);
  const size_t count = blocks_of(load);
  std::vector<std::vector<LoadPoint>> blocks(targets.size());
  for (size_t block = 0; block < count; ++block) {
    for (size_t turn = 0; turn < targets.size(); ++turn) {
      const size_t side = block % 2 == 0 ? turn : targets.size() - 1 - turn;
      blocks[side].push_back(targets[side]->apply_block(load, block, count));
    }
  }
  std::vector<LoadPoint> points;
  for (const std::vector<LoadPoint>& side : blocks) {
    // This process also holds the other side, so its memory is not one model's.
    Resources& resources = points.emplace_back(join_blocks(side)).resources;
    if (targets.size() > 1) resources.peak_memory_bytes = resources.gpu_peak_memory_bytes = std::nullopt;
  }
  return points;
}

std::optional<LoadPoint> point_kept(const fs::path& folder, const Load& load) {
  if (!exists(folder / "bench.json")) return std::nullopt;
  for (LoadPoint& point : read_bench(folder).points) {
    if (Value(to_value(point.load)) == Value(to_value(load))) return std::move(point);
  }
  return std::nullopt;
}

// A server's message may quote the prompt.
void remove_text(LoadPoint& point) {
  for (RequestTiming& timing : point.timings) {
    if (timing.failed()) timing.error = "a request failed";
  }
}

}  // namespace

Timing::Timing(const GatePlan& plan) : loads_(plan.loads), no_text_(plan.candidate.options.no_text) {
  const bool has_ratio = std::ranges::any_of(plan.policy.checks, [](const Check& check) {
    return check.kind == CheckKind::bench && check.needs_baseline();
  });
  parts_ = {part_of(plan.baseline, plan.policy, has_ratio), part_of(plan.candidate, plan.policy, true)};
  drop_futile_loads(plan.policy);
}

Timing::Part Timing::part_of(const Side& side, const Policy& policy, bool is_needed) const {
  Part part{side.role};
  if (side.options.model.empty() && !side.folder.empty()) {
    if (std::error_code absent; exists(fs::path(side.folder) / "bench.json", absent)) {
      part.bench = as_named(read_bench(side.folder), loads_, policy);
      if (no_text_) std::ranges::for_each(part.bench->points, [](LoadPoint& point) { remove_text(point); });
      if (!part.bench->points.empty()) return part;
    } else if (!policy.has(CheckKind::suite)) {
      read_run(side.folder);  // refuses a folder that holds nothing
    }
    if (!is_needed) return part;
  }
  if (const std::optional<RunOptions> options = loads_.empty() ? std::nullopt : model_of(side)) {
    const LoadTarget& target = part.target.emplace(*options, loads_);
    part.bench = {.description = target.description(), .native_speed = target.identity().native_speed};
  }
  return part;
}

void Timing::drop_futile_loads(const Policy& policy) {
  std::set<std::string> useful;
  for (const Check& check : policy.checks) {
    if (check.kind != CheckKind::bench) continue;
    const Part& lacking = parts_[candidate() == nullptr ? 1 : 0];
    std::string why;
    if (candidate() != nullptr && (baseline() != nullptr || !check.needs_baseline())) {
      why = why_timings_say_nothing(check, baseline(), *candidate());
    } else if (loads_.empty()) {
      why = "Nothing says what its load is. Describe it under `loads`.";
    } else {
      why = fmt::format(
          "The {0} has no bench.json, and no model to time. Name one, as in `{0}: {{run: FOLDER, model: "
          "MODEL}}`.",
          lacking.role);
    }
    if (why.empty()) {
      useful.insert(check.load);
    } else {
      log_warning(fmt::format("{}: {}: {}", to_string(check.place), label(check.name()), why));
    }
  }
  std::erase_if(loads_, [&](const Load& load) { return !useful.contains(load.name); });
}

Value Timing::manifest() const {
  Value::Map manifest = {{"format", kRunFormat}};
  for (const Part& part : parts_) {
    if (part.target) manifest.emplace_back(part.role, for_manifest(part.target->description()));
  }
  Value::Map prompts;
  for (const Load& load : loads_) {
    if (!load.prompts.empty()) set_member(prompts, load.prompts, sha256_of_file(load.prompts));
  }
  manifest.emplace_back("prompts", std::move(prompts));
  return manifest;
}

void Timing::measure(const fs::path& folder) {
  std::vector<Part*> live;
  std::vector<LoadTarget*> targets;
  for (Part& part : parts_) {
    if (!part.target) continue;
    live.push_back(&part);
    targets.push_back(&*part.target);
  }
  if (live.empty() || loads_.empty()) return;
  claim_folder(folder, manifest(), {"baseline/bench.json", "candidate/bench.json"});
  // Nothing shows what stands behind a URL.
  const bool may_reuse = std::ranges::all_of(
      targets, [](const LoadTarget* target) { return target->identity().server.empty(); });
  std::vector<Load> missing;
  for (const Load& load : loads_) {
    std::vector<LoadPoint> kept;
    for (const Part* part : live) {
      if (auto point = may_reuse ? point_kept(folder / part->role, load) : std::nullopt)
        kept.push_back(std::move(*point));
    }
    if (kept.size() < live.size()) {
      missing.push_back(load);
      continue;
    }
    log_info(fmt::format("Reusing the timings of {}; to measure again, delete {}", label(load.name),
                         folder.string()));
    for (size_t i = 0; i < live.size(); ++i) live[i]->bench.value().points.push_back(std::move(kept[i]));
  }
  for (const Load& load : missing) {
    log_info(fmt::format("Timing {} at {}: {} requests a side, in {} blocks", label(load.name), pace_of(load),
                         load.requests, blocks_of(load)));
    std::vector<LoadPoint> points = alternate(targets, load);
    for (size_t i = 0; i < live.size(); ++i) {
      if (no_text_) remove_text(points[i]);
      live[i]->bench.value().points.push_back(std::move(points[i]));
      write_bench(live[i]->bench.value(), folder / live[i]->role);
    }
  }
}

std::vector<std::string> Timing::warnings() const {
  if (baseline() == nullptr || candidate() == nullptr) return {};
  std::vector<std::string> warnings;
  if (!parts_[0].target || !parts_[1].target)
    warnings.emplace_back(
        "The sides were not timed in alternation, so a change in the machine's speed counts as the "
        "candidate's.");
  const Value before = at(baseline()->description, {"settings", "threads"});
  const Value after = at(candidate()->description, {"settings", "threads"});
  if (before.is_integer() && after.is_integer() && before != after)
    warnings.push_back(fmt::format("The baseline was timed on {} threads, and the candidate on {}.",
                                   before.integer(), after.integer()));
  return warnings;
}

}  // namespace assay
