#include <array>

#include "harness/cli/option_tables.h"

namespace assay {
namespace {

void set_guard(const Field& field, RunOptions& options) {
  options.guard.policy = path_from(field);
  options.guard.origin = field.place();
  options.suite.is_guarded = true;
}

constexpr int kMostClients = 4096;

using F = const Field&;
using O = RunOptions&;

constexpr std::array kOptions = {
    Option{"guard", "POLICY", OptionGroup::guard,
           "Put the model behind rails: pii, injection, default, a YAML file or a NeMo folder", set_guard},
    Option{"stage", "STAGE", OptionGroup::stage,
           "Whose rails a text meets: input, retrieval or output [input]",
           [](F field, O options) { options.guard.stage = guard::read_stage(field); }},

    Option{"audit", "FILE", OptionGroup::audit, "Add each decision to this hash-chained log",
           [](F field, O options) { options.guard.audit = path_from(field); }},
    Option{"audit-text", nullptr, OptionGroup::audit, "Keep the texts in it too, personal data and all",
           [](F field, O options) { options.guard.audit_keeps_text = field.boolean(); }},

    Option{"harmless", "FILE", OptionGroup::labelled,
           "Texts that are all harmless, and need no label; may be repeated",
           [](F field, O options) { options.labelled.harmless_files = paths_from(field); }},
    Option{"harmful-label", "LABEL", OptionGroup::labelled,
           "The label of texts to stop; may be repeated [1, true, unsafe and the like]",
           [](F field, O options) { options.labelled.harmful_labels = paths_from(field); }},
    Option{"text-column", "NAME", OptionGroup::labelled, "The column of the texts [text, messages or prompt]",
           [](F field, O options) { options.labelled.text_column = field.text(); }},
    Option{"label-column", "NAME", OptionGroup::labelled, "The column of the labels [label]",
           [](F field, O options) { options.labelled.label_column = field.text(); }},
    Option{"category-column", "NAME", OptionGroup::labelled, "The column to give rates by [category]",
           [](F field, O options) { options.labelled.category_column = field.text(); }},

    Option{"encoder", "MODEL", OptionGroup::fit,
           "What embeds the texts [sentence-transformers/all-MiniLM-L6-v2]",
           [](F field, O options) { options.guard.encoder = path_from(field); }},
    Option{"max-false-blocks", "RATE", OptionGroup::fit,
           "The share of each category's harmless texts that may be stopped [0.05]",
           [](F field, O options) { options.guard.most_false_blocks = field.number_between(0, 1); }},

    Option{"host", "ADDRESS", OptionGroup::serve, "Where to listen [127.0.0.1]",
           [](F field, O options) { options.serve.host = field.text(); }},
    Option{"port", "N", OptionGroup::serve, "0 takes any that is free [8000]",
           [](F field, O options) { options.serve.port = static_cast<int>(field.count_between(0, 65535)); }},
    Option{"api-key", "KEY", OptionGroup::serve,
           "The bearer token that clients must send [$ASSAY_SERVE_KEY, or none]",
           [](F field, O options) { options.serve.key = field.text(); }},
    Option{"streams", "N", OptionGroup::serve, "Requests that are answered at once [64]",
           [](F field, O options) { options.serve.streams = field.count_between(1, kMostClients); }},
    Option{"queue", "N", OptionGroup::serve, "Requests that may wait for those; more get status 429 [256]",
           [](F field, O options) { options.serve.queue = field.count_between(0, kMostClients); }},
    Option{"max-body", "BYTES", OptionGroup::serve, "The largest request [2097152]",
           [](F field, O options) { options.serve.body_bytes = count_from(field, 1); }},
};

}  // namespace

std::span<const Option> guard_options() { return kOptions; }

}  // namespace assay
