assay_test(data
  SOURCES cells_test.cc delimited_test.cc json_rows_test.cc limits_test.cc parquet_test.cc saving_test.cc table_test.cc
  LINK assay::suites ZLIB::ZLIB)
target_compile_definitions(data_test PRIVATE ASSAY_HAS_PARQUET=$<TARGET_EXISTS:assay_parquet>)
