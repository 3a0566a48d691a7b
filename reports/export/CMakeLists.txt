target_sources(assay_reports PRIVATE
  annotations.cc
  csv.cc
  escape.cc
  junit.cc
  markdown.cc
  model_card.cc
  prometheus.cc
  wording.cc)
