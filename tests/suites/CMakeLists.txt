add_subdirectory(contamination)
add_subdirectory(data)
add_subdirectory(instructions)
add_subdirectory(sandbox)

assay_test(suites
  SOURCES builtin/builtin_test.cc definition/definition_test.cc definition/plain_file_test.cc
    generation/grading_test.cc generation/outputs_test.cc items/items_test.cc items/variants_test.cc
    counterfactual/swap_test.cc
  LINK assay::suites assay::test_server)
target_compile_definitions(suites_test PRIVATE ASSAY_HAS_PARQUET=$<TARGET_EXISTS:assay_parquet>)
