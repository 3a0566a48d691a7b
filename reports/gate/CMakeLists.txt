target_sources(assay_reports PRIVATE
  canary.cc
  disparity_check.cc
  drift_check.cc
  fidelity_check.cc
  forecast.cc
  gate.cc
  limits.cc
  policy.cc
  ruling.cc
  timing_check.cc
  timing_figure.cc
  timing_terms.cc
  verdict.cc)
