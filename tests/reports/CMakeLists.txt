assay_test(reports SOURCES reports_test.cc LINK assay::reports)
