assay_test(pii
  SOURCES checksums_test.cc marked.cc pii_test.cc reach_test.cc secrets_test.cc values_test.cc
  LINK assay::disguises assay::pii)
