assay_test(guard SOURCES commands_test.cc guarded_run_test.cc LINK assay::fake_openai assay::program)
