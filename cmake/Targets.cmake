# Most of a small file's compile time goes to the same library headers, so they are parsed once.
# assay_precompile(<target> <header>...) makes a target whose only use is to be named in REUSE_FROM.
function(assay_precompile target)
  set(empty ${CMAKE_CURRENT_BINARY_DIR}/${target}.cc)
  file(CONFIGURE OUTPUT ${empty} CONTENT "")
  add_library(${target} STATIC ${empty})
  target_link_libraries(${target} PRIVATE fmt::fmt)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional> <set> <span>
    <string> <string_view> <unordered_map> <variant> <vector> <fmt/core.h> ${ARGN})
endfunction()
assay_precompile(precompiled)

# assay_library(<name> <source>...) makes the static library assay::<name>.
function(assay_library name)
  add_library(assay_${name} STATIC ${ARGN})
  add_library(assay::${name} ALIAS assay_${name})
  set_target_properties(assay_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(assay_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(assay_${name} PRIVATE fmt::fmt)
  target_precompile_headers(assay_${name} REUSE_FROM precompiled)
endfunction()

# assay_test_code(<target>) compiles a target that uses GoogleTest.
function(assay_test_code target)
  # Optimising GoogleTest's macros costs far more than it saves. -fPIC lets programs share the libraries' header.
  target_compile_options(${target} PRIVATE -O0 -fPIC)
  if(NOT target STREQUAL precompiled_for_tests)
    target_precompile_headers(${target} REUSE_FROM precompiled_for_tests)
  endif()
endfunction()

# assay_test(<name> SOURCES <source>... LINK <library>...) makes <name>_test and registers its cases.
function(assay_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${arg_LINK} assay::test_support GTest::gmock_main)
  assay_test_code(${name}_test)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    # On a machine with a GPU too, --device auto is to mean the CPU.
    PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=
    ENVIRONMENT_MODIFICATION TSAN_OPTIONS=set:suppressions=${PROJECT_SOURCE_DIR}/tests/support/tsan.supp)
endfunction()
