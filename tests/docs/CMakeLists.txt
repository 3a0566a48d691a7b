assay_test(manual SOURCES manual_test.cc LINK assay::program assay::recorded_checkpoints)
