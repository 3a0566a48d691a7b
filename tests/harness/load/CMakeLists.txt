# In a folder of its own, so that only a test that asks for it finds it.
add_library(stand_in_nvml MODULE stand_in_nvml.cc)
set_target_properties(stand_in_nvml PROPERTIES
  OUTPUT_NAME nvidia-ml SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/nvml)

assay_test(load
  SOURCES gpu_meter_test.cc server_load_test.cc traffic_test.cc
  LINK assay::fake_openai assay::harness assay::program)
target_compile_definitions(load_test PRIVATE STAND_IN_NVML="$<TARGET_FILE:stand_in_nvml>")
add_dependencies(load_test stand_in_nvml)
