assay_test(drift SOURCES log_drift_test.cc LINK assay::reports)
