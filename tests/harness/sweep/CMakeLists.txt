assay_test(sweep
  SOURCES isolated_test.cc sweep_test.cc
  LINK assay::fake_openai assay::harness assay::program)
