target_sources(assay_suites PRIVATE
  letters.cc
  markup.cc
  matcher.cc
  needle.cc
  search.cc)
target_link_libraries(assay_suites PRIVATE ICU::uc)
