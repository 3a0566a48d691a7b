pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

assay_library(fake_openai fake_answers.cc fake_openai.cc paced_server.cc)
target_link_libraries(assay_fake_openai PUBLIC assay::test_support PRIVATE PkgConfig::httplib)
assay_test_code(assay_fake_openai)

assay_test(remote
  SOURCES faults_test.cc generate_test.cc open_test.cc score_test.cc
  LINK assay::fake_openai assay::tiny_model)
