target_sources(assay_harness PRIVATE
  plan.cc
  publishing.cc
  scoring.cc
  settings.cc
  side_model.cc
  straying.cc
  suites.cc
  timing.cc)
