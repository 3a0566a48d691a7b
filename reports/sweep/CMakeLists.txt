target_sources(assay_reports PRIVATE
  recommendation.cc
  results.cc
  sweep.cc
  sweep_output.cc)
