#include <array>

#include "harness/cli/option_tables.h"

namespace assay {
namespace {

using F = const Field&;
using O = RunOptions&;

void set_one(F field, O options) { options.load.set(field, {field}); }
void set_list(F field, O options) { options.load.set(field, list_from(field)); }

void set_concurrency(F field, O options) {
  set_list(field, options);
  options.server.concurrency = list_from(field).front().count_between(1, kMostThreads);
}

void set_metered_gpus(F field, O options) {
  options.meter.gpus.clear();
  for (const Field& gpu : list_from(field))
    options.meter.gpus.push_back(static_cast<int>(count_from(gpu, 0)));
}

constexpr std::array kOptions = {
    Option{"prompt-tokens", "N[,N]", OptionGroup::load, "Tokens in each prompt [512, or all of a file's]",
           set_list},
    Option{"output-tokens", "N[,N]", OptionGroup::load, "Tokens to decode after it [128]", set_list},
    Option{"requests", "N", OptionGroup::load, "Requests to time at each point [8, or 100 with --find-rate]",
           set_one},
    Option{"concurrency", "N", OptionGroup::concurrency,
           "Requests under way at once [8 to a server; 1 in bench, where a list makes a curve]",
           set_concurrency},
    Option{"rate", "R[,R]", OptionGroup::load, "Send R requests a second, however many are under way",
           set_list},
    Option{"arrivals", "KIND", OptionGroup::load, "At a rate: poisson or constant [poisson]", set_one},
    Option{"find-rate", nullptr, OptionGroup::load, "Search for the highest rate that meets the SLO",
           set_one},
    Option{"slo-ttft-ms", "MS", OptionGroup::load, "A good request's longest time to the first token",
           set_one},
    Option{"slo-tpot-ms", "MS", OptionGroup::load, "Its longest time per token after that", set_one},
    Option{"slo-e2e-ms", "MS", OptionGroup::load, "Its longest time in all", set_one},
    Option{"slo-share", "SHARE", OptionGroup::load, "The share of requests that must be good [0.99]",
           set_one},
    Option{"prompts", "FILE", OptionGroup::load, "A data file of prompts [made-up ones]", set_one},
    Option{"prompt-column", "NAME", OptionGroup::load, "Its column that holds them [auto]", set_one},
    Option{"verbatim", nullptr, OptionGroup::load, "Send them untagged, so that a prefix cache may help",
           set_one},
    Option{"shared-prefix", "N", OptionGroup::load, "Start all prompts with the same N tokens [0]", set_one},
    Option{"warmup", "N", OptionGroup::load,
           "Untimed requests before each load [a short one for each stream]", set_one},
    Option{"price-per-hour", "PRICE", OptionGroup::load, "What the hardware costs, to give a cost per token",
           [](F field, O options) { options.meter.price_per_hour = field.number_between(0, 1'000'000); }},
    Option{"meter-gpus", "N[,N]", OptionGroup::load,
           "The GPUs of a server on this machine, as nvidia-smi numbers them", set_metered_gpus},
};

}  // namespace

std::span<const Option> load_options() { return kOptions; }

}  // namespace assay
