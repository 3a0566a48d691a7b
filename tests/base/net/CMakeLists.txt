pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

assay_library(test_server fake_hub.cc file_server.cc)
target_link_libraries(assay_test_server PUBLIC assay::test_support PRIVATE PkgConfig::httplib)
assay_test_code(assay_test_server)

assay_test(net SOURCES download_test.cc event_stream_test.cc http_test.cc LINK assay::base assay::test_server)
