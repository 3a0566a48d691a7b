assay_library(program program.cc)
target_link_libraries(assay_program PUBLIC assay::tiny_model)
target_compile_options(assay_program PRIVATE -O0)
add_dependencies(assay_program assay)

assay_test(harness
  SOURCES bench_test.cc commands_test.cc reference_test.cc run_test.cc
  LINK assay::program assay::test_server)
