assay_test(formats SOURCES checkpoint_test.cc LINK assay::tiny_model)
