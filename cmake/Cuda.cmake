# Machine code for Ampere and Hopper, and PTX that the driver compiles for later cards.
set(CMAKE_CUDA_ARCHITECTURES "80-real;90" CACHE STRING "GPUs to compile for")
set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
enable_language(CUDA)
# CMake knows this flag only from 3.25.2 on.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
find_package(CUDAToolkit 12.0 REQUIRED)
set(ASSAY_CUBLASLT ${CUDA_cublasLt_LIBRARY})

# NCCL is opened at run time, so only its header is needed here.
find_path(ASSAY_NCCL_INCLUDE nccl.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ${PROJECT_SOURCE_DIR}/build/nccl/nvidia/nccl/include REQUIRED)
list(APPEND CUDAToolkit_INCLUDE_DIRS ${ASSAY_NCCL_INCLUDE})
