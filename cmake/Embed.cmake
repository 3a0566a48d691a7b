# assay_embed(<target> <function> <file>...) compiles the files into the target, behind
#   std::span<const assay::EmbeddedFile> assay::<function>();
function(assay_embed target function)
  set(entries "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND entries "      {\"${name}\", \"${escaped}\"sv},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()

  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cc)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "base/embedded.h"

namespace assay {

std::span<const EmbeddedFile> @function@() {
  using namespace std::string_view_literals;
  static constexpr EmbeddedFile kFiles[] = {
@entries@  };
  return kFiles;
}

}  // namespace assay
]])
  target_sources(${target} PRIVATE ${source})
endfunction()
