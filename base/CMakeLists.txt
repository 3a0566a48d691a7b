assay_library(base
  await_change.cc
  digest.cc
  error.cc
  field.cc
  files.cc
  json.cc
  log.cc
  machine.cc
  pattern.cc
  process/command.cc
  python_random.cc
  shared_library.cc
  text.cc
  thread_pool.cc
  value.cc
  work_queue.cc
  yaml.cc)
target_link_libraries(assay_base
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE ${CMAKE_DL_LIBS} ICU::uc nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::re2
    spdlog::spdlog yaml-cpp::yaml-cpp)

add_subdirectory(jinja)
add_subdirectory(net)
