# CPack reads this once for each kind of package.
set(CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_ASSAY_BUILD} assay program /)
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_ASSAY_BUILD} assay libraries /)
  return()
endif()

# CPack's own search would take in the modules, and so make MPI and CUDA compulsory.
set(scratch ${CPACK_ASSAY_BUILD}/_CPack_Packages/depends)
file(WRITE ${scratch}/debian/control "")
execute_process(
  COMMAND dpkg-shlibdeps -O --warnings=0 ${CPACK_ASSAY_BUILD}/bin/assay ${CPACK_ASSAY_BUILD}/bin/sandbox-warden
  WORKING_DIRECTORY ${scratch} OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "shlibs:Depends=" "ca-certificates, " CPACK_DEBIAN_PACKAGE_DEPENDS "${found}")
