#pragma once

#include <gtest/gtest.h>

#include <cmath>

#include "engine/cpu/slow_twins.h"
#include "engine/platform/gpus.h"
#include "tests/engine/cpu/random_inputs.h"

namespace assay::testing {

// Rows on the device, and what they hold.
struct Filled {
  std::unique_ptr<Activations> rows;
  std::vector<float> values;
  size_t width = 0;

  std::span<const float> operator[](size_t row) const {
    return std::span(values).subspan(row * width, width);
  }
};

// The CUDA back end, one operation at a time.
class Workbench {
 public:
  Workbench(const Architecture& architecture, const cuda::Setup& setup, Step step)
      : backend_(load_cuda_module().make_backend(architecture, setup)), step_(std::move(step)) {
    backend_->begin(step_);
  }

  Backend* operator->() const { return backend_.get(); }

  void begin(Step step) {
    backend_->finish();
    step_ = std::move(step);
    backend_->begin(step_);
  }

  Filled blank(size_t width) const { return {backend_->make_activations(width), {}, width}; }

  // They come back rounded to the precision, which is how the twin should get them.
  Filled filled(std::span<const float> values, size_t width) const {
    Filled rows = blank(width);
    backend_->write(values, *rows.rows);
    return std::move(read(rows));
  }

  Filled noise(size_t width, float scale = 1) {
    std::vector<float> values(step_.rows.size() * width);
    for (float& value : values) value = scale * random.uniform();
    return filled(values, width);
  }

  Filled& read(Filled& rows) const {
    rows.values = backend_->read(*rows.rows);
    return rows;
  }

  RandomInputs random;

 private:
  std::unique_ptr<Backend> backend_;
  Step step_;
};

// One sequence from its start, in the cache's first slots.
inline Step sequence_of(int32_t tokens) {
  Step step{.spans = {{.key_count = tokens}}};
  for (int32_t i = 0; i < tokens; ++i) step.rows.push_back({i, i, 0, step.key_slots.emplace_back(i)});
  return step;
}

inline ::testing::AssertionResult near(std::span<const float> got, const cpu::slow::Doubles& expected,
                                       double relative, double absolute) {
  for (size_t i = 0; i < expected.size(); ++i) {
    if (std::abs(got[i] - expected[i]) <= absolute + relative * std::abs(expected[i])) continue;
    return ::testing::AssertionFailure() << "element " << i << " is " << got[i] << ", not " << expected[i];
  }
  return ::testing::AssertionSuccess();
}

}  // namespace assay::testing
