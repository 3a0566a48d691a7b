assay_test(metrics SOURCES estimate_test.cc LINK assay::metrics)
