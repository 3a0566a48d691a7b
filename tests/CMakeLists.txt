find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

add_subdirectory(support)
add_subdirectory(base/jinja)
add_subdirectory(base/net)
add_subdirectory(engine/hub)
add_subdirectory(engine/tokenizer)
add_subdirectory(suites/data)
