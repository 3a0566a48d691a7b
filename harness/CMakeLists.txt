assay_library(harness
  cli/bare_commands.cc
  cli/bench_command.cc
  cli/check_options.cc
  cli/completion.cc
  cli/contamination_command.cc
  cli/counterfactual_command.cc
  cli/doctor_command.cc
  cli/drift_command.cc
  cli/engine_options.cc
  cli/fidelity_command.cc
  cli/gate_command.cc
  cli/guard_commands.cc
  cli/guard_options.cc
  cli/json_lines.cc
  cli/load_options.cc
  cli/options.cc
  cli/rag_command.cc
  cli/report_commands.cc
  cli/review_commands.cc
  cli/run_command.cc
  cli/serve_command.cc
  cli/suites_command.cc
  cli/sweep_command.cc
  contamination/findings.cc
  drift/measure.cc
  drift/traffic_log.cc
  fidelity/measure.cc
  review/filled_sheets.cc
  run/cast.cc
  run/evaluation.cc
  run/generation_pass.cc
  run/provenance.cc
  run/runner.cc
  run/scoring_pass.cc
  run/sharing.cc)
target_link_libraries(assay_harness PUBLIC assay::encoder assay::engine assay::guardrails assay::reports assay::suites)
target_compile_definitions(assay_harness PUBLIC ASSAY_VERSION="${PROJECT_VERSION}")
assay_embed(assay_harness completion_files cli/completion/assay.bash cli/completion/assay.fish cli/completion/assay.zsh)

add_subdirectory(cluster)
add_subdirectory(gate)
add_subdirectory(guard)
add_subdirectory(load)
add_subdirectory(serve)
add_subdirectory(sweep)

# Apart, since the tests link it a second time.
add_library(assay_main OBJECT cli/main.cc)
target_link_libraries(assay_main PRIVATE assay::harness CLI11::CLI11)
# Parsing flags takes no time; fully optimising the parser does.
target_compile_options(assay_main PRIVATE -O1)
# A run's manifest records this digest of the program.
target_link_options(assay_main INTERFACE LINKER:--build-id)

add_executable(assay)
target_link_libraries(assay PRIVATE assay_main)
if(ASSAY_CUDA)
  add_dependencies(assay assay_cuda)
endif()
