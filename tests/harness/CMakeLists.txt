assay_library(program program.cc)
target_link_libraries(assay_program PUBLIC assay::tiny_model)
assay_test_code(assay_program)
add_dependencies(assay_program assay)

assay_test(harness
  SOURCES bench_test.cc commands_test.cc completion_test.cc fidelity_test.cc gate_test.cc generation_test.cc mishaps_test.cc
    one_file_gate_test.cc reference_test.cc run_test.cc server_test.cc speculation_test.cc
  LINK assay::fake_openai assay::program assay::suites assay::test_server)
assay_test(bias SOURCES bias_test.cc LINK assay::browser assay::fake_openai assay::program)
assay_test(checks SOURCES checks_test.cc LINK assay::browser assay::fake_openai assay::program assay::suites)
assay_test(meaning SOURCES meaning_test.cc LINK assay::program assay::slow_encoder)
add_subdirectory(cluster)
add_subdirectory(load)
add_subdirectory(sweep)
add_subdirectory(guard)
add_subdirectory(serve)
