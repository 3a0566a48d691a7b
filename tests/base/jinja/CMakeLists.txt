assay_test(jinja SOURCES rendering_test.cc template_test.cc LINK assay::base)
