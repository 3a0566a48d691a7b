assay_library(browser browser.cc)
target_link_libraries(assay_browser PUBLIC assay::test_support)
target_compile_options(assay_browser PRIVATE -O0)

assay_test(html
  SOURCES made_up_runs.cc pages_test.cc run_command_test.cc
  LINK assay::browser assay::made_up_sweep)
