assay_library(slow_encoder slow_encoder.cc)
target_link_libraries(assay_slow_encoder PUBLIC assay::encoder assay::tiny_model)

assay_test(encoder
  SOURCES encoder_test.cc parts_test.cc reference_test.cc refusals_test.cc
  LINK assay::slow_encoder)
