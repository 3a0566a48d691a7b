# find_package(assay) gives assay::engine, assay::encoder and assay::guardrails.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/assayTargets.cmake)
