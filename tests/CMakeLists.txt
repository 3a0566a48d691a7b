find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

add_subdirectory(support)
add_subdirectory(base/jinja)
add_subdirectory(base/net)
add_subdirectory(engine)
add_subdirectory(suites/data)
