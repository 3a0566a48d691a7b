assay_library(views base64.cc characters.cc detector.cc views.cc)
target_link_libraries(assay_views PUBLIC assay::api PRIVATE ICU::i18n ICU::uc)

add_subdirectory(pii)
add_subdirectory(cues)
