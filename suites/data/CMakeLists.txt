target_sources(assay_suites PRIVATE
  cells.cc
  corpus.cc
  delimited.cc
  gzip.cc
  json_rows.cc
  layout.cc
  parquet.cc
  records.cc
  table.cc)
target_link_libraries(assay_suites PRIVATE ZLIB::ZLIB)

include(${PROJECT_SOURCE_DIR}/cmake/Arrow.cmake)
if(TARGET assay::parquet)
  add_library(assay_parquet MODULE parquet_module.cc)
  target_include_directories(assay_parquet PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(assay_parquet PRIVATE assay::parquet)
  add_dependencies(assay_suites assay_parquet)
endif()
