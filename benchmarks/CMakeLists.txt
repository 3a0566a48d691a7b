find_package(benchmark REQUIRED)

add_executable(kernels_benchmark kernels_benchmark.cc)
target_link_libraries(kernels_benchmark PRIVATE assay::random_inputs assay::slow_twins benchmark::benchmark)

add_executable(timed_encoder timed_encoder.cc)
target_link_libraries(timed_encoder PRIVATE assay::encoder)
