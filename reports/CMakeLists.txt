assay_library(reports
  bias/disparity.cc
  bias/grouping.cc
  bias/summary.cc
  bias/summary_output.cc
  bias/twins.cc
  compare/changes.cc
  compare/comparison.cc
  compare/comparison_output.cc
  compare/history.cc
  compare/pairing.cc
  fidelity/fidelity.cc
  run/item_record.cc
  run/run.cc
  run/run_folder.cc
  run/score_table.cc
  run/summary.cc
  run/text_table.cc)
target_link_libraries(assay_reports PUBLIC assay::metrics)

add_subdirectory(export)
add_subdirectory(gate)
add_subdirectory(lm_eval)
add_subdirectory(load)
add_subdirectory(html)
add_subdirectory(sweep)
