assay_library(disguises disguises.cc)
target_link_libraries(assay_disguises PUBLIC assay::base)

assay_test(views SOURCES views_test.cc LINK assay::disguises assay::views)

add_subdirectory(pii)
add_subdirectory(cues)
