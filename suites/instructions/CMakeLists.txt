# Debian ships neither a CMake package nor a pkg-config file for CLD2.
find_path(CLD2_INCLUDE_DIR cld2/public/compact_lang_det.h REQUIRED)
find_library(CLD2_LIBRARY cld2 REQUIRED)

assay_library(instructions
  instruction.cc
  kinds.cc
  language.cc
  markup.cc
  pattern.cc
  sentences.cc
  words.cc)
target_include_directories(assay_instructions SYSTEM PRIVATE ${CLD2_INCLUDE_DIR})
target_link_libraries(assay_instructions PUBLIC assay::base PRIVATE ${CLD2_LIBRARY} ICU::uc PkgConfig::re2)
