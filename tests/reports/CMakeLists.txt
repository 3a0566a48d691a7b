assay_library(scored_runs scored_runs.cc)
target_link_libraries(assay_scored_runs PUBLIC assay::reports)

assay_test(reports
  SOURCES bias/disparity_test.cc bias/simulation_test.cc
    compare/comparison_test.cc export/escape_test.cc export/exports_test.cc gate/gate_test.cc
    gate/simulation_test.cc gate/timing_test.cc lm_eval/import_test.cc run/run_test.cc
  LINK assay::scored_runs)
add_subdirectory(drift)
add_subdirectory(html)
add_subdirectory(load)
add_subdirectory(sweep)
