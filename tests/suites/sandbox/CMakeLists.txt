assay_test(sandbox
  SOURCES choice_test.cc containment_test.cc outcome_test.cc
  LINK assay::sandbox)
