assay_test(metrics SOURCES estimate_test.cc percentile_test.cc LINK assay::metrics)
