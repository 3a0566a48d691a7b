target_sources(assay_base PRIVATE
  download.cc
  event_stream.cc
  http.cc
  http_connection.cc
  http_server.cc
  hub_settings.cc
  partial_file.cc
  retry.cc
  url.cc)
target_link_libraries(assay_base PRIVATE CURL::libcurl)
