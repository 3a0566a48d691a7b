assay_library(suites
  attacks.cc
  definition/catalog.cc
  definition/data_source.cc
  definition/definition.cc
  definition/expression.cc
  definition/plain_columns.cc
  definition/plain_file.cc
  definition/reshape.cc
  doubts.cc
  generation/bias_graders.cc
  generation/code_grader.cc
  generation/filter.cc
  generation/grader.cc
  generation/grading.cc
  generation/judge_graders.cc
  generation/match_graders.cc
  generation/meaning_graders.cc
  generation/outputs_file.cc
  generation/overlap_graders.cc
  generation/safety_graders.cc
  generation/settings.cc
  items/answers.cc
  items/lettered_choices.cc
  items/prompt_frame.cc
  items/row_reader.cc
  items/scorers.cc
  items/shots.cc
  items/variants.cc
  measures.cc
  rag/cases.cc
  rag/grader.cc
  rag/rag_suite.cc
  suite.cc)
target_link_libraries(assay_suites PUBLIC assay::api assay::instructions assay::metrics assay::sandbox PRIVATE assay::cues assay::detectors PkgConfig::re2)

set(builtin_suites
  arc_challenge arc_easy bbq bold crows_pairs gsm8k gsm8k_cot hellaswag hiring humaneval humaneval_chat ifeval injection
  lambada mbpp mmlu mt_bench scitldr simple_safety squad starter truthfulqa truthfulqa_gen wikitext winobias winogender
  winogrande wmt22 xstest)
list(TRANSFORM builtin_suites REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/builtin/\\0.yaml")
assay_embed(assay_suites builtin_suite_files ${builtin_suites})

add_subdirectory(contamination)
add_subdirectory(counterfactual)
add_subdirectory(data)
add_subdirectory(instructions)
add_subdirectory(sandbox)
