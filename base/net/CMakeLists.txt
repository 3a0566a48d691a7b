target_sources(assay_base PRIVATE
  download.cc
  event_stream.cc
  http.cc
  hub_settings.cc
  partial_file.cc
  retry.cc
  url.cc)
target_link_libraries(assay_base PRIVATE CURL::libcurl)
