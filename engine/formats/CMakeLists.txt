target_sources(assay_engine PRIVATE
  checkpoint.cc
  safetensors.cc)
