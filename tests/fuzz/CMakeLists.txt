assay_library(fuzz_targets targets.cc)
target_link_libraries(assay_fuzz_targets PUBLIC assay::engine assay::guardrails assay::suites)

if(ASSAY_TESTS)
  assay_test(fuzz SOURCES mutation_test.cc LINK assay::fuzz_targets)
endif()

# Compiled in every build, so that it is linted.
add_library(fuzzer_entry OBJECT fuzzer.cc)
target_link_libraries(fuzzer_entry PUBLIC assay::fuzz_targets)
if(ASSAY_FUZZ)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzzer_entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
