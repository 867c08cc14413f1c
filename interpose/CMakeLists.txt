# The layer holds what needs no MPI, and which `ptcube run` and the tests share with the library.
file(GLOB_RECURSE preload_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     mpi/*.c abi/*.c describe/*.c hooks/*.c record/*.c)
file(GLOB stats_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} stats/*.c)
ptcube_add_layer(stats USES ptc_recordings ptc_frontend FOLDERS stats)
ptcube_add_layer(interpose USES ptc_collectives ptc_stats EXCEPT ${preload_sources} ${stats_sources})

# Inside the library, the layers below included, MPI_X must mean MPI's own: see abi/pmpi.c.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS abi/calls.def)
file(STRINGS abi/calls.def rows REGEX "^(ROUTED|STARTING|LOCAL_O|WINDOW|FILE_|UNSUPPORTED|LARGE)")
list(TRANSFORM rows REPLACE "^[A-Z_]+\\(([A-Z_]+, )?([A-Za-z0-9_]+).*" "--wrap=\\2\n--wrap=\\2_c\n")
string(JOIN "" wraps ${rows})
file(CONFIGURE OUTPUT wraps.txt CONTENT "${wraps}")

if(PTCUBE_OPEN_MPI)
  set(binary_interface abi/open_mpi)
elseif(PTCUBE_MPICH)
  set(binary_interface abi/mpich)
else()
  message(STATUS "This MPI has the binary interface of neither Open MPI nor MPICH, so the library "
                 "behind `ptcube run` is left out")
  return()
endif()
target_include_directories(ptc_interpose PUBLIC ${binary_interface} abi/preload/include)
set(other_interfaces abi/open_mpi abi/mpich abi/simgrid) # the last is for cmake/Simulation.cmake
list(REMOVE_ITEM other_interfaces ${binary_interface})
list(JOIN other_interfaces | other_interfaces)
list(FILTER preload_sources EXCLUDE REGEX "^(${other_interfaces})/|/yield.c$")

find_package(Threads REQUIRED)
add_library(ptcube_preload MODULE ${preload_sources})
# A folder of its own, which can go on LD_LIBRARY_PATH without hiding any other library.
set(folder ${CMAKE_INSTALL_LIBDIR}/ptcube)
set_target_properties(ptcube_preload PROPERTIES OUTPUT_NAME ptcube-preload
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder} INSTALL_RPATH_USE_LINK_PATH ON)
file(RELATIVE_PATH from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/ptcube)
target_compile_definitions(ptc_interpose INTERFACE PTC_PRELOAD_FOLDER="${from_bin}")
target_link_libraries(ptcube_preload PRIVATE ptc_interpose ptc_ptrec Threads::Threads ${CMAKE_DL_LIBS})
# With -fexceptions a call ends properly when a C++ error handler throws through it.
target_compile_options(ptcube_preload PRIVATE -fexceptions -ftls-model=initial-exec -fno-lto)
target_link_options(ptcube_preload PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
# The library itself keeps the host's time: see hooks/hook.h.
target_link_options(ptcube_preload PRIVATE
  LINKER:--wrap=clock_gettime,--wrap=timespec_get,--wrap=nanosleep,--wrap=sem_clockwait)
# This drops Jansson, which abi/private_jansson.c loads instead.
target_link_options(ptcube_preload PRIVATE LINKER:--as-needed)
install(TARGETS ptcube_preload DESTINATION ${folder})

target_link_options(ptcube_preload PRIVATE LINKER:@${CMAKE_CURRENT_BINARY_DIR}/wraps.txt)

if(PTCUBE_MPICH)
  add_library(ptcube_yield MODULE abi/mpich/yield.c)
  set_target_properties(ptcube_yield PROPERTIES OUTPUT_NAME ptcube-yield
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  # The launcher loads it too, and has no sanitizers.
  target_compile_options(ptcube_yield PRIVATE -fno-sanitize=all -ftls-model=initial-exec)
  target_link_options(ptcube_yield PRIVATE -fno-sanitize=all)
  target_link_libraries(ptcube_yield PRIVATE ${CMAKE_DL_LIBS})
  target_compile_definitions(ptc_interpose INTERFACE PTC_YIELD_LIBRARY="libptcube-yield.so")
  install(TARGETS ptcube_yield DESTINATION ${folder})
endif()
