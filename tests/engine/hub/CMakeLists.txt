assay_test(hub SOURCES model_files_test.cc LINK assay::engine assay::test_server)
