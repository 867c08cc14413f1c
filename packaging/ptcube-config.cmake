# Defines ptcube::ptcube, the shared library, and ptcube::static. Both bring MPI with them.
include(CMakeFindDependencyMacro)
if(CMAKE_C_COMPILER_LOADED)
  set(_ptcube_language C)
else()
  set(_ptcube_language CXX)
endif()
find_dependency(MPI 3.0 COMPONENTS ${_ptcube_language})

if(NOT TARGET ptcube::ptcube)
  include("${CMAKE_CURRENT_LIST_DIR}/ptcube-targets.cmake")
  set_property(TARGET ptcube::ptcube ptcube::static APPEND
               PROPERTY INTERFACE_LINK_LIBRARIES MPI::MPI_${_ptcube_language})
endif()
unset(_ptcube_language)
