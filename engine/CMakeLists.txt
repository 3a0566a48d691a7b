add_library(assay_api INTERFACE)
add_library(assay::api ALIAS assay_api)
set_target_properties(assay_api PROPERTIES EXPORT_NAME api)
target_link_libraries(assay_api INTERFACE assay::base)

assay_library(engine
  backend/architecture.cc
  backend/quantized.cc
  backend/rendezvous.cc
  backend/step.cc
  backend/tensor.cc
  builtin/builtin_model.cc
  builtin/engine_thread.cc
  builtin/generate_job.cc
  builtin/model_setup.cc
  builtin/score_job.cc
  builtin/speculation.cc
  cpu/arena.cc
  cpu/cpu_backend.cc
  cpu/distances.cc
  cpu/draw.cc
  cpu/kernels.cc
  cpu/packed_codes.cc
  cpu/packed_matrix.cc
  fidelity/divergence.cc
  fidelity/side_by_side.cc
  fidelity/windows.cc
  model/family.cc
  model/gemma.cc
  model/gpt2.cc
  model/layer.cc
  model/llama.cc
  model/model_source.cc
  model/phi3.cc
  model/qwen.cc
  model/random_weights.cc
  model/rope.cc
  model/shard.cc
  model/tensor_store.cc
  model/transformer.cc
  parallel/channel.cc
  parallel/rank_group.cc
  parallel/rank_process.cc
  parallel/socket_channel.cc
  parallel/team.cc
  platform/cpu_platform.cc
  platform/gpu_meter.cc
  platform/gpu_platform.cc
  platform/gpus.cc
  platform/memory_budget.cc
  platform/platform.cc
  platform/self_check.cc
  schedule/page_table.cc
  schedule/prefix_tree.cc
  schedule/scheduler.cc
  schedule/sequence.cc
  speculate/draft_model.cc
  speculate/prompt_lookup.cc
  text/model_tokenizer.cc
  text/reply_writer.cc
  text/sentence_piece_classes.cc
  text/tokenized_request.cc
  text/tokenizer_files.cc
  text/tokenizer_settings.cc)
target_link_libraries(assay_engine PUBLIC assay::api PRIVATE hwy::hwy)

add_subdirectory(chat)
add_subdirectory(encoder)
add_subdirectory(formats)
add_subdirectory(hub)
add_subdirectory(quantize)
add_subdirectory(remote)
add_subdirectory(tokenizer)
if(ASSAY_CUDA)
  add_subdirectory(cuda)
endif()

if(ASSAY_TESTS)
  assay_library(slow_twins cpu/slow_twins.cc)
  target_link_libraries(assay_slow_twins PUBLIC assay::engine)
endif()
