assay_test(harness
  SOURCES commands_test.cc program.cc reference_test.cc run_test.cc
  LINK assay::tiny_model assay::test_server)
target_compile_definitions(harness_test PRIVATE ASSAY_PROGRAM="$<TARGET_FILE:assay>")
add_dependencies(harness_test assay)
