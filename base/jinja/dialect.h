#pragma once

#include <cstdint>

namespace assay::jinja {

// Which of two set-ups of Jinja2 a template is written for.
enum class Dialect : uint8_t {
  // StrictUndefined, keep_trailing_newline and loop controls.
  prompt,
  // That of transformers' apply_chat_template: the immutable sandbox with trim_blocks, lstrip_blocks, the
  // lenient Undefined, loop controls, {% generation %}, strftime_now and its own tojson.
  chat,
};

}  // namespace assay::jinja
