assay_library(test_support fixtures.cc)
target_link_libraries(assay_test_support PUBLIC assay::base GTest::gmock)
assay_test_code(assay_test_support)
target_compile_definitions(assay_test_support PRIVATE ASSAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

assay_library(tiny_model tiny_encoder.cc tiny_model.cc)
target_link_libraries(assay_tiny_model PUBLIC assay::engine assay::test_support)
