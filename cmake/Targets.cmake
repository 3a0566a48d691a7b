# assay_library(<name> <source>...) makes the static library assay::<name>.
function(assay_library name)
  add_library(assay_${name} STATIC ${ARGN})
  add_library(assay::${name} ALIAS assay_${name})
  target_include_directories(assay_${name} PUBLIC ${PROJECT_SOURCE_DIR})
endfunction()

# assay_test(<name> SOURCES <source>... LINK <library>...) makes <name>_test and registers its cases.
function(assay_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${arg_LINK} assay::test_support GTest::gmock_main)
  # Optimising GoogleTest's macros costs far more than it saves.
  target_compile_options(${name}_test PRIVATE -O0)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    # On a machine with a GPU too, --device auto is to mean the CPU.
    PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=)
endfunction()
