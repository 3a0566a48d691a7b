assay_library(engine)
target_link_libraries(assay_engine PUBLIC assay::base)
set_target_properties(assay_engine PROPERTIES LINKER_LANGUAGE CXX)
target_sources(assay_engine PRIVATE api/token.h)

add_subdirectory(hub)
add_subdirectory(tokenizer)
