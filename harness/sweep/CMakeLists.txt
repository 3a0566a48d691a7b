target_sources(assay_harness PRIVATE
  axes.cc
  cell_record.cc
  isolated.cc
  matrix.cc
  plan.cc
  stages.cc
  survey.cc
  sweep_report.cc)
