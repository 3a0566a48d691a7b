target_sources(assay_harness PRIVATE
  load.cc)
