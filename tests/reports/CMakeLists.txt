assay_test(reports SOURCES run/run_test.cc LINK assay::reports)
assay_test(export SOURCES export/escape_test.cc export/exports_test.cc LINK assay::reports)
assay_test(lm_eval SOURCES lm_eval/import_test.cc LINK assay::reports)
add_subdirectory(html)
