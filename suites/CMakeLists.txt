assay_library(suites)
target_link_libraries(assay_suites PUBLIC assay::base)
set_target_properties(assay_suites PROPERTIES LINKER_LANGUAGE CXX)
target_sources(assay_suites PRIVATE CMakeLists.txt)

add_subdirectory(data)
