target_sources(reports_test PRIVATE load_test.cc)
