assay_library(views base64.cc characters.cc detector.cc views.cc)
target_link_libraries(assay_views PUBLIC assay::api PRIVATE ICU::i18n ICU::uc)

add_subdirectory(pii)
add_subdirectory(cues)

assay_library(detectors
  catalog.cc
  command.cc
  embedding.cc
  encoded.cc
  form.cc
  groundedness.cc
  json_schema.cc
  judge.cc
  leak.cc
  linear.cc
  patterns.cc
  terms.cc
  words.cc)
target_link_libraries(assay_detectors PUBLIC assay::views PRIVATE assay::cues assay::pii)
