# A program that is built without the sanitizers cannot link libraries that are built with them.
if(NOT ASSAY_SANITIZE)
  assay_test(packages SOURCES packages_test.cc LINK assay::program)
  target_compile_definitions(packages_test PRIVATE ASSAY_BUILD_DIR="${PROJECT_BINARY_DIR}")
endif()

# Also compiled here, so that it is linted.
add_library(embedding_example OBJECT ${PROJECT_SOURCE_DIR}/examples/embed/guarded_reply.cc)
target_link_libraries(embedding_example PRIVATE assay::engine assay::encoder assay::guardrails)
