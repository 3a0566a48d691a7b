target_sources(assay_reports PRIVATE
  canary.cc
  forecast.cc
  gate.cc
  limits.cc
  policy.cc
  verdict.cc)
