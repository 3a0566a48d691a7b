include_directories(${PROJECT_SOURCE_DIR})
find_package(Boost REQUIRED CONFIG COMPONENTS context)

# Never instrumented: a sanitizer cannot follow the switch from one fiber's stack to another's.
add_library(emulator SHARED block.cc cublaslt.cc runtime.cc)
set_target_properties(emulator PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_compile_options(emulator PRIVATE -O3 -fno-sanitize=all)
target_include_directories(emulator SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(emulator PRIVATE Boost::context ${ASSAY_CUBLASLT})

add_library(emulated_nccl SHARED nccl.cc)
set_target_properties(emulated_nccl PROPERTIES OUTPUT_NAME nccl SOVERSION 2)
target_link_libraries(emulated_nccl PRIVATE emulator)

# A library that is already loaded answers to its name, so the program opens these and not the system's.
add_library(on_emulator INTERFACE)
target_link_libraries(on_emulator INTERFACE emulator emulated_nccl)
target_link_options(on_emulator INTERFACE -fsanitize=address,alignment LINKER:--no-as-needed)

add_library(emulated_module MODULE ${ASSAY_CUDA_KERNELS})
set_target_properties(emulated_module PROPERTIES OUTPUT_NAME assay_cuda)
set_source_files_properties(${ASSAY_CUDA_KERNELS} PROPERTIES LANGUAGE CXX)
target_compile_options(emulated_module PRIVATE
  -include ${CMAKE_CURRENT_SOURCE_DIR}/primitives.h -O1 -g1 -fno-strict-aliasing
  -fsanitize=address,alignment -fno-sanitize-recover=all $<$<CXX_COMPILER_ID:GNU>:--param=asan-use-after-return=0>)
target_link_libraries(emulated_module PRIVATE assay_cuda_host on_emulator ${ASSAY_CUBLASLT})

add_executable(emulated_rank ${PROJECT_SOURCE_DIR}/engine/parallel/rank_main.cc)
set_target_properties(emulated_rank PROPERTIES OUTPUT_NAME assay-rank)
target_link_libraries(emulated_rank PRIVATE assay::engine on_emulator)

add_executable(emulated_assay)
set_target_properties(emulated_assay PROPERTIES OUTPUT_NAME assay)
target_link_libraries(emulated_assay PRIVATE assay_main on_emulator)
add_dependencies(emulated_assay emulated_module emulated_rank)
