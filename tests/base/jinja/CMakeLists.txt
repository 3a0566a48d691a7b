assay_test(jinja SOURCES chat_dialect_test.cc rendering_test.cc template_test.cc LINK assay::base)
