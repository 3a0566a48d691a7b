assay_test(reports SOURCES run/run_test.cc LINK assay::reports)
