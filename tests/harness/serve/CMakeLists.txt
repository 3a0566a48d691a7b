assay_test(serve
  SOURCES clients_test.cc engine_test.cc proxy_test.cc serving.cc
  LINK assay::fake_openai assay::program)
