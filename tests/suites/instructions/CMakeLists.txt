assay_test(instructions
  SOURCES counts_test.cc instruction_test.cc kinds_test.cc
  LINK assay::instructions)
