target_sources(assay_engine PRIVATE
  activations.cc
  algebra.cc
  awq.cc
  calibration.cc
  gptq.cc
  nearest.cc
  quantization.cc
  recipe.cc
  sensitivity.cc
  stored_codes.cc
  walker.cc)
