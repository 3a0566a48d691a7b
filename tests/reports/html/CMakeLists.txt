assay_library(browser browser.cc)
target_link_libraries(assay_browser PUBLIC assay::test_support)
assay_test_code(assay_browser)

assay_test(html
  SOURCES made_up_runs.cc pages_test.cc run_command_test.cc
  LINK assay::browser assay::made_up_sweep)
