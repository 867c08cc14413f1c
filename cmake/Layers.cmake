# ptcube_add_layer(NAME USES targets... [EXCEPT files...])
#
# Makes the static library ptc_NAME from the sources under the current folder. Its include path is
# that folder and those of the layers it uses, so an include in the wrong direction does not compile.
function(ptcube_add_layer name)
  cmake_parse_arguments(ARG "" "" "USES;EXCEPT" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.c)
  foreach(file IN LISTS ARG_EXCEPT)
    list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  endforeach()
  add_library(ptc_${name} STATIC ${sources})
  target_include_directories(ptc_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
    target_include_directories(ptc_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/include)
  endif()
  target_link_libraries(ptc_${name} PUBLIC ${ARG_USES})
endfunction()
