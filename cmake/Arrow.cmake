# Defines assay::parquet, Apache Arrow's Parquet library, if it can be had: from the system, else from Apache's
# pyarrow wheel, whose headers and libraries need no Python to run.
find_package(Parquet QUIET CONFIG)

set(wheel ${PROJECT_SOURCE_DIR}/build/deps/pyarrow)
file(GLOB wheel_libraries ${wheel}/libarrow.so.* ${wheel}/libparquet.so.*)

# Older releases lack the reader's functions that return a Result.
if(TARGET Parquet::parquet_shared AND Parquet_VERSION VERSION_GREATER_EQUAL 21)
  add_library(assay::parquet INTERFACE IMPORTED)
  target_link_libraries(assay::parquet INTERFACE Parquet::parquet_shared)
elseif(wheel_libraries)
  add_library(assay::parquet INTERFACE IMPORTED)
  target_include_directories(assay::parquet INTERFACE ${wheel}/include)
  target_link_libraries(assay::parquet INTERFACE ${wheel_libraries})
  # The module looks for them in `libraries` beside it, in the build as when it is installed.
  file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libraries)
  foreach(library IN LISTS wheel_libraries)
    cmake_path(GET library FILENAME name)
    file(CREATE_LINK ${library} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libraries/${name} SYMBOLIC)
  endforeach()
  file(GLOB notices ${wheel}-*.dist-info/licenses/*)
  install(FILES ${wheel_libraries} DESTINATION lib/assay/libraries COMPONENT program)
  install(FILES ${notices} DESTINATION share/doc/assay/licenses/arrow COMPONENT program)
else()
  message(STATUS "Apache Arrow was not found: this build will not read Parquet files")
endif()
