assay_library(pii accounts.cc checksums.cc context.cc credentials.cc identifiers.cc internet.cc names.cc network.cc
  numbers.cc phones.cc pii.cc secrets.cc tokens.cc)
target_link_libraries(assay_pii PUBLIC assay::views PRIVATE fmt::fmt ICU::uc)
