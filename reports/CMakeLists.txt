assay_library(reports item_record.cc run_folder.cc score_table.cc summary.cc)
target_link_libraries(assay_reports PUBLIC assay::metrics)
