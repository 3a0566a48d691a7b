#include "harness/cluster/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace assay {
namespace {

// A process among those that may use the same things.
struct Turn {
  size_t index = 0;
  size_t count = 0;
};

template <class Things>
std::vector<Turn> turns_at(std::span<const Berth> all, Things Berth::*things) {
  std::map<std::pair<std::string, Things>, size_t> counts;
  std::vector<Turn> turns(all.size());
  for (size_t i = 0; i < all.size(); ++i) turns[i].index = counts[{all[i].host, all[i].*things}]++;
  for (size_t i = 0; i < all.size(); ++i) turns[i].count = counts[{all[i].host, all[i].*things}];
  return turns;
}

// The place in its list of the GPU that a process takes if it takes just one.
size_t lone_gpu(const Berth& berth, const Turn& turn) { return turn.index % berth.gpus.size(); }

bool shares_a_gpu(std::span<const Berth> team, std::span<const Turn> turns) {
  std::set<std::string> hosts;
  std::set<std::pair<std::string, std::string>> gpus;
  for (size_t i = 0; i < team.size(); ++i) {
    hosts.insert(team[i].host);
    gpus.emplace(team[i].host, team[i].gpu_addresses[lone_gpu(team[i], turns[i])]);
  }
  if (gpus.size() < team.size() && hosts.size() > 1)
    throw bad_input({"--tp"}, "ranks that span machines cannot share a GPU",
                    "Start one process for each GPU.");
  return gpus.size() < team.size();
}

}  // namespace

Value to_value(const Berth& berth) {
  return Value::Map{{"host", berth.host},
                    {"allowed_cores", berth.allowed_cores},
                    {"cores", berth.cores},
                    {"gpus", Value::list_of(berth.gpus)},
                    {"gpu_addresses", Value::list_of(berth.gpu_addresses)}};
}

Berth read_berth(const Field& field) {
  Berth berth{field.at("host").text(), field.at("allowed_cores").text(),
              static_cast<size_t>(field.at("cores").integer())};
  for (const Field& gpu : field.at("gpus").items()) berth.gpus.push_back(gpu.integer_from(0));
  for (const Field& address : field.at("gpu_addresses").items())
    berth.gpu_addresses.push_back(address.text());
  return berth;
}

Placement place(std::span<const Berth> all, size_t rank, size_t tensor_parallel) {
  const Berth& own = all[rank];
  Placement placement{std::max<size_t>(1, own.cores / turns_at(all, &Berth::allowed_cores)[rank].count)};
  const auto has_gpus = [](const Berth& berth) { return !berth.gpus.empty(); };
  if (std::ranges::none_of(all, has_gpus)) return placement;
  if (const auto bare = std::ranges::find_if_not(all, has_gpus); bare != all.end()) {
    throw bad_input(
        {"--device"},
        fmt::format("process {}, on {}, has no GPU, and others have", bare - all.begin(), bare->host),
        "Start it where there is one, or use --device cpu.");
  }

  const std::vector<Turn> turns = turns_at(all, &Berth::gpu_addresses);
  const auto gpus_of = [&](size_t process) { return all[process].gpus.size() / turns[process].count; };
  size_t fewest = SIZE_MAX;
  for (size_t process = 0; process < all.size(); ++process) fewest = std::min(fewest, gpus_of(process));
  if (fewest >= tensor_parallel) {
    const std::span<const int> taken = std::span(own.gpus).subspan(
        turns[rank].index * gpus_of(rank), gpus_of(rank) / tensor_parallel * tensor_parallel);
    placement.gpus.assign(taken.begin(), taken.end());
    return placement;
  }
  if (all.size() % tensor_parallel != 0) {
    throw bad_input(
        {"--tp"},
        fmt::format("not every process has {0} GPUs to itself, and {1} processes cannot form teams of {0}",
                    tensor_parallel, all.size()),
        fmt::format("Start one process for each GPU, and a multiple of {} in all.", tensor_parallel));
  }
  placement.gpus = {own.gpus[lone_gpu(own, turns[rank])]};
  placement.team_size = tensor_parallel;
  const size_t head = rank - rank % tensor_parallel;
  placement.shares_a_gpu =
      shares_a_gpu(all.subspan(head, tensor_parallel), std::span(turns).subspan(head, tensor_parallel));
  return placement;
}

}  // namespace assay
