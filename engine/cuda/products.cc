// cuBLASLt is column-major, so it is asked for Yᵀ = W·Xᵀ: our row-major W[N,K] is its K×N matrix, transposed,
// and X[M,K] is its K×M. Nothing is copied.
#include "engine/cuda/products.h"

#include <fmt/core.h>

#include <array>

#include "base/error.h"

namespace assay::cuda {
namespace {

// What the heuristic is asked about. They are constants so that --batch-tokens cannot change its answer.
constexpr int kTypicalMany = 4096;
constexpr int kTypicalFew = 16;
// Around the borders of the usual tiles.
constexpr std::array kFewCounts = {1, 3, 17, kFewRows};
constexpr std::array kManyCounts = {kFewRows + 1, 130, 515};

// A full batch is tried too, except on narrow matrices, to keep the self-check quick, and on a large
// vocabulary's, which never gets one.
int most_probed_rows(const Operand& weights) {
  return weights.stride >= 1024 && weights.count <= 65536 ? kTypicalMany : kManyCounts.back();
}

void check_blas(cublasStatus_t status, const char* doing) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw run_failure({}, fmt::format("cuBLASLt failed while {}: {}", doing, cublasLtGetStatusString(status)),
                    "Run `assay doctor` to check the GPU, or use --device cpu.");
}

void check_described(cublasStatus_t status) { check_blas(status, "describing a product"); }

// The library insists on each attribute's own size, so `T` is spelt out wherever this is called.
template <class T, class Setter, class Handle, class Attribute>
void set(Setter setter, const Handle& handle, Attribute attribute, std::type_identity_t<T> value) {
  check_described(setter(handle.get(), attribute, &value, sizeof value));
}

const char* spelling_of(cudaDataType type) {
  if (bytes_of(type) == 1) return name_of(type == CUDA_R_8I ? Code::int8 : Code::fp8);
  return name_of(type == CUDA_R_32F ? Element::f32 : type == CUDA_R_16BF ? Element::bf16 : Element::f16);
}

// The fault shows only at some sizes, so the self-check could miss it.
void expect_sound_int8() {
  const size_t version = cublasLtGetVersion();
  if (version < 130000 || version >= 130002) return;
  throw bad_input({"--precision"}, "this cuBLASLt, of CUDA 13.0.0, can get int8 products wrong",
                  "Install CUDA 13.0 Update 1 or later, or use --device cpu.");
}

cublasLtMatrixLayout_t make_layout(cudaDataType type, int width, int rows) {
  cublasLtMatrixLayout_t layout = nullptr;
  check_described(cublasLtMatrixLayoutCreate(&layout, type, width, rows, width));
  return layout;
}

bool splits_k(const cublasLtMatmulAlgo_t& algorithm) {
  int32_t splits = 0;
  size_t written = 0;
  const cublasStatus_t status = cublasLtMatmulAlgoConfigGetAttribute(
      &algorithm, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, &splits, sizeof splits, &written);
  return status != CUBLAS_STATUS_SUCCESS || splits > 1;
}

}  // namespace

// Every row of its input is the same, so every row of every result must be.
class Product::Probe {
 public:
  Probe(Product& product, const Operand& weights, Element output)
      : product_(product),
        weights_(weights),
        out_(output, round_up(most_probed_rows(weights), kEightBitRows), weights.count, product.stream_),
        in_(allocate(bytes_of(weights.type) * out_.count * weights.stride)),
        expected_(output, 1, weights.count, product.stream_) {
    fill_probe({in_.get(), weights.type, out_.count, weights.stride}, weights_, product.stream_);
  }

  // Makes the algorithm's bits on the most rows the ones to match.
  bool adopt(const cublasLtMatmulAlgo_t& algorithm) {
    if (!multiply(algorithm, out_.count)) return false;
    copy(expected_.data, out_.data, expected_.bytes(), product_.stream_);
    return matches(algorithm, {&out_.count, 1});
  }

  bool matches(const cublasLtMatmulAlgo_t& algorithm, std::span<const int> counts) {
    cudaStream_t stream = product_.stream_;
    zero(differs_.device(), sizeof(int32_t), stream);
    for (const int rows : counts) {
      if (!multiply(algorithm, rows)) return false;
      flag_difference(out_.slice(0, rows), expected_.data, differs_.device(), stream);
    }
    differs_.fetch(1, stream);
    synchronize(stream);
    return differs_.fetched(1)[0] == 0;
  }

 private:
  bool multiply(const cublasLtMatmulAlgo_t& algorithm, int rows) {
    const cublasStatus_t status = product_.start(algorithm, in_.get(), rows, weights_.data, out_.data);
    if (status == CUBLAS_STATUS_NOT_SUPPORTED) return false;
    check_blas(status, "trying a product");
    return true;
  }

  Product& product_;
  Operand weights_;
  OwnedRows out_;
  DeviceBytes in_;
  OwnedRows expected_;
  Mirror<int32_t> differs_{1};
};

Product::Product(cublasLtHandle_t library, void* workspace, cudaStream_t stream, const Operand& weights,
                 Element output, bool biased)
    : library_(library),
      workspace_(workspace),
      stream_(stream),
      type_(weights.type),
      weights_(make_layout(type_, weights.stride, weights.count)),
      in_(make_layout(type_, weights.stride, 1)),
      out_(make_layout(type_ == CUDA_R_8I ? CUDA_R_32I : type_of(output), weights.count, 1)) {
  cublasLtMatmulDesc_t operation = nullptr;
  if (type_ == CUDA_R_8I) {
    expect_sound_int8();
    check_described(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32I, CUDA_R_32I));
  } else {
    // Not one of the _FAST_ forms, which narrow fp32 inputs. fp8's scales and its fast sums are left unset.
    check_described(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  }
  operation_.reset(operation);
  set<int32_t>(cublasLtMatmulDescSetAttribute, operation_, CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
  const OwnedRows no_bias(output, 1, weights.count, stream);
  if (biased) {
    set<uint32_t>(cublasLtMatmulDescSetAttribute, operation_, CUBLASLT_MATMUL_DESC_EPILOGUE,
                  CUBLASLT_EPILOGUE_BIAS);
    set_bias(no_bias.data);
  }

  Probe probe(*this, weights, output);
  const std::vector<cublasLtMatmulAlgo_t> for_few = candidates(kTypicalFew);
  for (const cublasLtMatmulAlgo_t& many : candidates(kTypicalMany)) {
    if (!probe.adopt(many) || !probe.matches(many, kManyCounts)) continue;
    const auto few =
        std::ranges::find_if(for_few, [&](const auto& each) { return probe.matches(each, kFewCounts); });
    if (few == for_few.end() && !probe.matches(many, kFewCounts)) continue;
    for_many_ = many;
    for_few_ = few == for_few.end() ? many : *few;
    return;
  }
  throw run_failure({},
                    fmt::format("cuBLASLt has no algorithm for a {} × {} matrix in {} that gives a row the "
                                "same bits in every batch",
                                weights.count, weights.stride, spelling_of(type_)),
                    "Try another --precision or --tp, or use --device cpu.");
}

void Product::multiply(const void* in, int rows, const void* weights, const void* bias, void* out) {
  if (rows == 0) return;
  if (bias != nullptr) set_bias(bias);
  check_blas(start(rows <= kFewRows ? for_few_ : for_many_, in, rows, weights, out), "multiplying");
}

void Product::set_rows(int rows) {
  const size_t padded = round_up(rows, bytes_of(type_) == 1 ? kEightBitRows : 1);
  set<uint64_t>(cublasLtMatrixLayoutSetAttribute, in_, CUBLASLT_MATRIX_LAYOUT_COLS, padded);
  set<uint64_t>(cublasLtMatrixLayoutSetAttribute, out_, CUBLASLT_MATRIX_LAYOUT_COLS, padded);
}

void Product::set_bias(const void* bias) {
  set<const void*>(cublasLtMatmulDescSetAttribute, operation_, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
}

// Best first. One that cuts K into parts adds in another order, and in a different one for each M.
std::vector<cublasLtMatmulAlgo_t> Product::candidates(int rows) {
  cublasLtMatmulPreference_t made = nullptr;
  check_described(cublasLtMatmulPreferenceCreate(&made));
  const Owned<cublasLtMatmulPreference_t, cublasLtMatmulPreferenceDestroy> preference(made);
  const auto setter = cublasLtMatmulPreferenceSetAttribute;
  set<uint64_t>(setter, preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, kProductWorkspace);
  set<uint32_t>(setter, preference, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
                CUBLASLT_REDUCTION_SCHEME_NONE);
  // The head's input is a slice of rows. The heuristic would take it to be as aligned as a whole allocation.
  set<uint32_t>(setter, preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, 16);

  set_rows(rows);
  std::array<cublasLtMatmulHeuristicResult_t, 16> results{};
  int count = 0;
  const cublasStatus_t status =
      cublasLtMatmulAlgoGetHeuristic(library_, operation_.get(), weights_.get(), in_.get(), out_.get(),
                                     out_.get(), made, results.size(), results.data(), &count);
  if (status == CUBLAS_STATUS_NOT_SUPPORTED) return {};
  check_blas(status, "choosing an algorithm");
  std::vector<cublasLtMatmulAlgo_t> algorithms;
  for (const cublasLtMatmulHeuristicResult_t& result : std::span(results).first(count)) {
    if (result.state == CUBLAS_STATUS_SUCCESS && !splits_k(result.algo)) algorithms.push_back(result.algo);
  }
  return algorithms;
}

cublasStatus_t Product::start(const cublasLtMatmulAlgo_t& algorithm, const void* in, int rows,
                              const void* weights, void* out) {
  const float real_one = 1;
  const int32_t whole_one = 1;
  const int32_t none = 0;  // as a float too
  const void* one = type_ == CUDA_R_8I ? static_cast<const void*>(&whole_one) : &real_one;
  set_rows(rows);
  return cublasLtMatmul(library_, operation_.get(), one, weights, weights_.get(), in, in_.get(), &none, out,
                        out_.get(), out, out_.get(), &algorithm, workspace_, kProductWorkspace, stream_);
}

Products::Products(cudaStream_t stream) : stream_(stream) {
  cublasLtHandle_t library = nullptr;
  check_blas(cublasLtCreate(&library), "starting");
  library_.reset(library);
}

Product& Products::prepare(const Operand& weights, Element output, bool biased) {
  return by_shape_
      .try_emplace({weights.count, weights.stride, weights.type, output, biased}, library_.get(),
                   workspace_.get(), stream_, weights, output, biased)
      .first->second;
}

}  // namespace assay::cuda
