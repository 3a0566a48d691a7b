assay_test(metrics
  SOURCES estimate_test.cc paired/difference_test.cc pass_at_k_test.cc peer_values_test.cc percentile_test.cc
  LINK assay::metrics)

add_subdirectory(text)
