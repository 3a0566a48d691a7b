add_subdirectory(detectors)

assay_test(guardrails
  SOURCES audit_test.cc detectors/modelled_test.cc detectors/plain_test.cc fit/fitting_test.cc nemo/import_test.cc
    policy_test.cc stream_test.cc
  LINK assay::disguises assay::guardrails)
