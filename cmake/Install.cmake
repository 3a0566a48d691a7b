# What `cmake --install` puts under its prefix. The folders are fixed, since they find each other by
# relative paths.
set(own lib/assay)
set(manual share/doc/assay)

# The program, with its helpers and modules beside it as in the build, and any libraries that they bring.
foreach(target assay assay-rank assay_cuda assay_mpi assay_parquet)
  if(NOT TARGET ${target})
    continue()
  endif()
  # CMake would else pad the build's RPATH with empty entries, which mean the working directory.
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH $ORIGIN/libraries INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} DESTINATION ${own} COMPONENT program)
endforeach()
foreach(target assay assay-rank)
  if(TARGET ${target})
    # Unlike RUNPATH, the older RPATH also serves the libraries' own libraries.
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  endif()
endforeach()
install(TARGETS sandbox-warden DESTINATION ${own} COMPONENT program)

file(CREATE_LINK ../${own}/assay ${PROJECT_BINARY_DIR}/link_to_assay SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/link_to_assay DESTINATION bin RENAME assay COMPONENT program)

set(scripts harness/cli/completion)
install(FILES ${scripts}/assay.bash DESTINATION share/bash-completion/completions RENAME assay COMPONENT program)
install(FILES ${scripts}/assay.zsh DESTINATION share/zsh/vendor-completions RENAME _assay COMPONENT program)
install(FILES ${scripts}/assay.fish DESTINATION share/fish/vendor_completions.d COMPONENT program)
install(FILES README.md LICENSE DESTINATION ${manual} COMPONENT program)
install(DIRECTORY docs examples DESTINATION ${manual} COMPONENT program)

# Only for the archive.
install(SCRIPT cmake/CarryLibraries.cmake COMPONENT libraries EXCLUDE_FROM_ALL)

# The engine and the guardrails, for find_package(assay).
set(embeddable base api engine chat encoder views pii cues detectors guardrails)
list(TRANSFORM embeddable PREPEND assay_)
target_compile_features(assay_base INTERFACE cxx_std_20)
install(TARGETS ${embeddable} EXPORT assay ARCHIVE DESTINATION lib COMPONENT development
  INCLUDES DESTINATION include/assay)
install(DIRECTORY base engine guardrails DESTINATION include/assay COMPONENT development
  FILES_MATCHING PATTERN *.h PATTERN *-inl.h EXCLUDE)
install(EXPORT assay NAMESPACE assay:: FILE assayTargets.cmake DESTINATION lib/cmake/assay COMPONENT development)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(assayConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/assayConfig.cmake cmake/Dependencies.cmake ${PROJECT_BINARY_DIR}/assayConfigVersion.cmake
  DESTINATION lib/cmake/assay COMPONENT development)
