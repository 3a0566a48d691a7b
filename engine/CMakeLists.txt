add_library(assay_api INTERFACE)
add_library(assay::api ALIAS assay_api)
target_link_libraries(assay_api INTERFACE assay::base)

assay_library(engine
  backend/architecture.cc
  backend/tensor.cc
  builtin/builtin_model.cc
  builtin/engine_thread.cc
  builtin/memory_budget.cc
  builtin/model_tokenizer.cc
  builtin/score_job.cc
  builtin/tokenized_request.cc
  cpu/arena.cc
  cpu/cpu_backend.cc
  cpu/kernels.cc
  cpu/packed_matrix.cc
  model/checkpoint.cc
  model/family.cc
  model/gpt2.cc
  model/llama.cc
  model/rope.cc
  model/safetensors.cc
  model/transformer.cc
  schedule/page_table.cc
  schedule/prefix_tree.cc
  schedule/scheduler.cc)
target_link_libraries(assay_engine PUBLIC assay::api PRIVATE hwy::hwy)

add_subdirectory(hub)
add_subdirectory(tokenizer)

if(ASSAY_TESTS)
  assay_library(slow_twins cpu/slow_twins.cc)
  target_link_libraries(assay_slow_twins PUBLIC assay::engine)
endif()
