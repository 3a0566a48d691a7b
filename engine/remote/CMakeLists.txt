target_sources(assay_engine PRIVATE
  answer.cc
  dialect.cc
  dispatcher.cc
  echo.cc
  endpoint.cc
  exchange.cc
  plan.cc
  remote_model.cc
  sampler.cc
  served_model.cc
  server.cc
  timed_client.cc
  window.cc)
