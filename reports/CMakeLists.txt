assay_library(reports
  run/item_record.cc
  run/run_folder.cc
  run/score_table.cc
  run/summary.cc)
target_link_libraries(assay_reports PUBLIC assay::metrics)
