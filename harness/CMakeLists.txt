assay_library(harness
  cli/bare_commands.cc
  cli/bench_command.cc
  cli/doctor_command.cc
  cli/options.cc
  cli/run_command.cc
  cli/suites_command.cc
  load/load.cc
  run/evaluation.cc
  run/provenance.cc
  run/run.cc)
target_link_libraries(assay_harness PUBLIC assay::engine assay::reports assay::suites)
target_compile_definitions(assay_harness PUBLIC ASSAY_VERSION="${PROJECT_VERSION}")

add_executable(assay cli/main.cc)
target_link_libraries(assay PRIVATE assay::harness CLI11::CLI11)
if(ASSAY_CUDA)
  add_dependencies(assay assay_cuda)
endif()
# Parsing flags takes no time; fully optimising the parser does.
target_compile_options(assay PRIVATE -O1)
# A run's manifest records this digest of the program.
target_link_options(assay PRIVATE LINKER:--build-id)
