assay_test(cues
  SOURCES cue_set_test.cc injection_test.cc rates_test.cc refusal_test.cc
  LINK assay::cues assay::disguises assay::suites)
