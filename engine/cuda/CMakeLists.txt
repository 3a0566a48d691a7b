# The host's half, apart so that the tests can link it to kernels that are compiled for the CPU.
add_library(assay_cuda_host OBJECT
  collectives.cc
  cuda_backend.cc
  device_step.cc
  graphs.cc
  module.cc
  nccl_collectives.cc
  products.cc
  quantized_products.cc
  runtime.cc
  step_planner.cc
  uploader.cc)
target_link_libraries(assay_cuda_host PUBLIC assay::engine)
target_include_directories(assay_cuda_host SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})

set(kernels attention distances draw int4 logits positions probe rowwise staging)
list(TRANSFORM kernels REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/kernels/\\0.cu")
set(ASSAY_CUDA_KERNELS ${kernels} CACHE INTERNAL "")

add_library(assay_cuda MODULE ${kernels})
target_link_libraries(assay_cuda PRIVATE assay_cuda_host ${ASSAY_CUBLASLT})
target_link_options(assay_cuda PRIVATE LINKER:--no-undefined LINKER:--as-needed)
# As on the CPU, only the multiply-adds that are written out are fused. A spill would be a silent slowdown.
target_compile_options(assay_cuda PRIVATE -fmad=false --expt-relaxed-constexpr -Xptxas=--warn-on-spills)
# The PTX stays text, for the tests to read.
target_compile_options(assay_cuda PRIVATE --no-compress)

add_executable(assay-rank ../parallel/rank_main.cc)
target_link_libraries(assay-rank PRIVATE assay::engine)
add_dependencies(assay_cuda assay-rank)
