#pragma once

#include "engine/cuda/products.h"
#include "engine/cuda/uploader.h"

namespace assay::cuda {

// How a GPU holds a quantized matrix, and how much room its product needs.
struct QuantizedForm {
  // Without `has_fp8`, fp8's codes are held in bf16, which has them all.
  QuantizedForm(const MatrixSource& source, Element precision, size_t most_rows, bool has_fp8);

  size_t weight_bytes() const;
  size_t staged_bytes() const { return rows_at_once * inputs * bytes_of(staged_type); }
  size_t sum_bytes() const { return scheme.code == Code::int4 ? 0 : rows_at_once * outputs * sizeof(float); }

  Scheme scheme;
  cudaDataType staged_type;  // for 8-bit codes, also the weights'
  size_t outputs;            // both padded
  size_t inputs;
  size_t rows_at_once;
};

struct QuantizedWeights {
  QuantizedForm form;
  DeviceStaging staging;
  OwnedRows factors;
  DeviceBytes codes;
  DeviceBytes scales;  // a float for each output, or int4's groups
  OwnedRows bias;      // zeros if there is none
  Product* product = nullptr;
};

// One back end's quantized products, and the scratch memory that they share. An 8-bit one is cuBLASLt's, with
// unscaled sums in 32 bits, between two kernels of ours. An int4 one is ours alone.
class QuantizedProducts {
 public:
  QuantizedProducts(Products& products, Uploader& uploader, bool has_fp8, cudaStream_t stream)
      : products_(products), uploader_(uploader), has_fp8_(has_fp8), stream_(stream) {}

  // `output` is the type of its results. The scratch memory may move.
  QuantizedWeights load(const MatrixSource& source, Element output, size_t most_rows);

  void multiply(const DeviceRows& in, const QuantizedWeights& weights, const DeviceRows& out);

 private:
  struct Scratch {
    void reserve(size_t wanted, cudaStream_t stream);

    DeviceBytes memory;
    size_t bytes = 0;
  };

  void send_eight_bits(const QuantizedMatrix& matrix, QuantizedWeights& to);
  void send_int4(const QuantizedMatrix& matrix, QuantizedWeights& to);
  void multiply_eight_bits(const DeviceRows& in, const QuantizedWeights& weights, const DeviceRows& out);
  void multiply_int4(const DeviceRows& in, const QuantizedWeights& weights, const DeviceRows& out);

  Products& products_;
  Uploader& uploader_;
  bool has_fp8_;
  cudaStream_t stream_;
  Scratch staged_;
  Scratch row_scales_;
  Scratch sums_;
};

}  // namespace assay::cuda
