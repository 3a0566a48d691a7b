assay_library(chat chat_template.cc)
# It reads a model's files through the engine, which in turn offers it. CMake allows static libraries that.
target_link_libraries(assay_chat PUBLIC assay::engine)
target_link_libraries(assay_engine PUBLIC assay::chat)
