# An install script: copies the shared libraries that the installed program needs, with their licences.
cmake_policy(VERSION 3.25)
set(prefix $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})

# The C and C++ run times stay the host's, since its MPI and CUDA may need newer ones.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${prefix}/lib/assay/assay RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so")

file(MAKE_DIRECTORY ${prefix}/lib/assay/libraries ${prefix}/share/doc/assay/licenses)
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(COPY_FILE ${library} ${prefix}/lib/assay/libraries/${name})
  execute_process(COMMAND dpkg-query --search */${name} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(COPY_FILE /usr/share/doc/${package}/copyright ${prefix}/share/doc/assay/licenses/${package})
  else()
    message(WARNING "No licence was found for ${library}. Add it before you pass the archive on.")
  endif()
endforeach()
