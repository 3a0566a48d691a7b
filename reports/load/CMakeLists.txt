target_sources(assay_reports PRIVATE
  bench.cc
  bench_table.cc
  figures.cc
  load.cc
  point.cc)
