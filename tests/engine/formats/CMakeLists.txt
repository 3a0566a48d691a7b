assay_library(recorded_checkpoints recorded_checkpoints.cc)
target_link_libraries(assay_recorded_checkpoints PUBLIC assay::tiny_model)
assay_test_code(assay_recorded_checkpoints)

assay_test(formats
  SOURCES checkpoint_test.cc gguf_test.cc shipped_test.cc
  LINK assay::program assay::recorded_checkpoints assay::test_server)
