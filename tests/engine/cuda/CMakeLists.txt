# What a machine without a GPU makes of the real module.
assay_test(cuda_module SOURCES module_test.cc ptx_test.cc LINK assay::program)
add_dependencies(cuda_module_test assay_cuda)
target_compile_definitions(cuda_module_test PRIVATE
  ASSAY_CUBLASLT_NAME="libcublasLt.so.${CUDAToolkit_VERSION_MAJOR}" ASSAY_DRIVER_STUB="${CUDA_cuda_driver_LIBRARY}")

# The emulator needs AddressSanitizer, which ThreadSanitizer excludes.
if(ASSAY_SANITIZE MATCHES thread)
  return()
endif()

# A second bin folder, in which the program's own code finds stand-ins where it looks for CUDA.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/emulated)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/emulated)
add_subdirectory(emulator)

assay_test(cuda
  SOURCES attention_test.cc commands_test.cc encoder_test.cc model_test.cc operations_test.cc parallel_test.cc
    quantized_model_test.cc quantized_products_test.cc self_check_test.cc
  LINK on_emulator assay::program assay::random_inputs assay::recorded_checkpoints
    assay::slow_encoder assay::slow_twins)
add_dependencies(cuda_test emulated_assay)
