target_sources(assay_reports PRIVATE
  import.cc
  python_json.cc
  results.cc
  samples.cc
  task_metrics.cc)
