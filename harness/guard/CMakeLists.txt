target_sources(assay_harness PRIVATE
  fit_run.cc
  labelled.cc
  policies.cc
  rail_figures.cc
  trial.cc)
