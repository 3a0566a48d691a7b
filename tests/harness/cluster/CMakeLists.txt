assay_test(cluster SOURCES mpi_test.cc placement_test.cc shards_test.cc LINK assay::fake_openai assay::harness assay::program)
