pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)

# It starts once for each program, inside bubblewrap too, so it links nothing that it can do without.
add_executable(sandbox-warden
  warden/confinement.cc
  warden/landlock.cc
  warden/main.cc
  warden/orders.cc
  warden/scratch_folder.cc
  warden/system_calls.cc
  warden/watch.cc)
target_include_directories(sandbox-warden PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(sandbox-warden PRIVATE PkgConfig::seccomp)
# Sanitizers need /proc, which bubblewrap hides.
target_compile_options(sandbox-warden PRIVATE -fno-sanitize=all)
target_link_options(sandbox-warden PRIVATE -fno-sanitize=all)

assay_library(sandbox
  detail.cc
  interpreter.cc
  sandbox.cc
  warden/orders.cc)
target_link_libraries(assay_sandbox PUBLIC assay::base PRIVATE PkgConfig::re2)
assay_embed(assay_sandbox sandbox_scripts describe_interpreter.py runner.py)
add_dependencies(assay_sandbox sandbox-warden)
