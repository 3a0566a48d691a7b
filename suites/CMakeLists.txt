assay_library(suites
  definition/catalog.cc
  definition/data_source.cc
  definition/definition.cc
  definition/expression.cc
  definition/plain_file.cc
  items/answers.cc
  items/row_reader.cc
  items/scorers.cc
  items/shots.cc
  suite.cc)
target_link_libraries(assay_suites PUBLIC assay::api assay::instructions assay::metrics assay::sandbox)

set(builtin_suites arc_challenge arc_easy hellaswag lambada mmlu starter truthfulqa wikitext winogrande)
list(TRANSFORM builtin_suites REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/builtin/\\0.yaml")
assay_embed(assay_suites builtin_suite_files ${builtin_suites})

add_subdirectory(data)
add_subdirectory(instructions)
add_subdirectory(sandbox)
