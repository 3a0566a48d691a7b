add_subdirectory(jinja)
add_subdirectory(net)

assay_test(base SOURCES documents_test.cc system_test.cc text_test.cc LINK assay::base)
