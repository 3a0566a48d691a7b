add_executable(ceilings ceilings.cc)
target_link_libraries(ceilings PRIVATE assay::engine fmt::fmt hwy::hwy)

if(NOT ASSAY_TESTS)
  set_target_properties(ceilings PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

find_package(benchmark REQUIRED)

add_executable(kernels_benchmark kernels_benchmark.cc)
target_link_libraries(kernels_benchmark PRIVATE assay::random_inputs assay::slow_twins benchmark::benchmark)

add_executable(timed_encoder timed_encoder.cc)
target_link_libraries(timed_encoder PRIVATE assay::encoder)
