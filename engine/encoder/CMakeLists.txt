assay_library(encoder
  bert.cc
  body.cc
  builtin_encoder.cc
  deberta.cc
  distances.cc
  encoder_family.cc
  encoder_pass.cc
  encoder_source.cc
  entities.cc
  pooling.cc
  windows.cc)
target_link_libraries(assay_encoder PUBLIC assay::engine)
