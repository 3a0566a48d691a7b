target_sources(assay_harness PRIVATE
  bench_run.cc
  callers.cc
  engine_responder.cc
  load_target.cc
  prompts.cc
  rate_search.cc
  resource_watch.cc
  server_responder.cc
  traffic.cc)
