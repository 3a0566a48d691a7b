assay_test(contamination SOURCES search_test.cc LINK assay::suites ZLIB::ZLIB)
target_compile_definitions(contamination_test PRIVATE ASSAY_HAS_PARQUET=$<TARGET_EXISTS:assay_parquet>)
