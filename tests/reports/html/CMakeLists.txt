assay_test(html
  SOURCES browser.cc made_up_runs.cc pages_test.cc run_command_test.cc
  LINK assay::made_up_sweep)
