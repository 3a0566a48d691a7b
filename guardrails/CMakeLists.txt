add_subdirectory(detectors)

assay_library(guardrails
  audit.cc
  cases.cc
  check.cc
  fit/fitting.cc
  fit/logistic.cc
  guarded_model.cc
  nemo/colang.cc
  nemo/dialog.cc
  nemo/flows.cc
  nemo/folder.cc
  nemo/import.cc
  policy.cc
  rail.cc
  rail_reader.cc
  stream.cc)
target_link_libraries(assay_guardrails PUBLIC assay::detectors PRIVATE assay::pii)
assay_embed(assay_guardrails builtin_policy_files builtin/default.yaml builtin/injection.yaml builtin/pii.yaml)
