target_sources(assay_engine PRIVATE
  adapter.cc
  checkpoint.cc
  coded_matrix.cc
  compressed_tensors.cc
  fp8.cc
  gguf/blocks.cc
  gguf/config.cc
  gguf/container.cc
  gguf/model.cc
  gguf/vocabulary.cc
  gguf/weights.cc
  gptq_and_awq.cc
  lora_settings.cc
  packing.cc
  safetensors.cc
  shipped.cc
  stored_tensors.cc)
