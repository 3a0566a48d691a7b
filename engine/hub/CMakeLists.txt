target_sources(assay_engine PRIVATE
  file_digest.cc
  hub_cache.cc
  hub_client.cc
  hub_model.cc
  model_files.cc
  names.cc)
