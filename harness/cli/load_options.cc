#include <array>

#include "harness/cli/option_tables.h"

namespace assay {
namespace {

using F = const Field&;
using O = RunOptions&;

constexpr std::array kOptions = {
    Option{"prompt-tokens", "N", OptionGroup::load, "Tokens in each prompt [512]",
           [](F field, O options) { options.load.prompt_tokens = count_from(field, 1); }},
    Option{"output-tokens", "N", OptionGroup::load, "Tokens to decode after it [128]",
           [](F field, O options) { options.load.output_tokens = count_from(field, 1); }},
    Option{"requests", "N", OptionGroup::load, "Requests to time [8]",
           [](F field, O options) { options.load.requests = count_from(field, 1); }},
    Option{"concurrency", "N", OptionGroup::concurrency,
           "Requests under way at once [8 to a server, 1 in bench]",
           [](F field, O options) {
             options.server.concurrency = options.load.concurrency = field.count_between(1, kMostThreads);
           }},
};

}  // namespace

std::span<const Option> load_options() { return kOptions; }

}  // namespace assay
