add_subdirectory(hub)
add_subdirectory(tokenizer)

assay_library(random_inputs cpu/random_inputs.cc)
target_link_libraries(assay_random_inputs PUBLIC assay::engine)
