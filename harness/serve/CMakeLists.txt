target_sources(assay_harness PRIVATE
  admission.cc
  call.cc
  engine_call.cc
  engine_upstream.cc
  input_screen.cc
  meters.cc
  output_screen.cc
  proxy_upstream.cc
  service.cc
  token_odds.cc)
