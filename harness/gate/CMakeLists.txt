target_sources(assay_harness PRIVATE
  candidate.cc
  publishing.cc)
