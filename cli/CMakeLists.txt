# Every command_NAME.c that defines a ptc_command is a row of the command table in main.c.
file(GLOB candidates CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} commands/command_*.c)
set(rows "")
foreach(file IN LISTS candidates)
  string(REGEX REPLACE "^commands/command_(.*)\\.c$" "\\1" name ${file})
  file(STRINGS ${file} definition REGEX "^const ptc_command ptc_command_${name}")
  if(definition)
    string(APPEND rows "COMMAND(${name})\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT command_rows.inc CONTENT "${rows}")

ptcube_add_layer(cli USES ptc_bench ptc_interpose ptc_recordings EXCEPT main.c late_vqsort.c)
pkg_check_modules(LIBDW IMPORTED_TARGET libdw)
if(LIBDW_FOUND)
  target_link_libraries(ptc_cli PRIVATE PkgConfig::LIBDW ${CMAKE_DL_LIBS})
  set_property(SOURCE record/symbols.c PROPERTY COMPILE_DEFINITIONS PTC_HAS_LIBDW)
endif()
# The launcher must belong to the MPI library that the programs are linked with.
string(REGEX REPLACE "mpiexec([^/]*)$" "mpirun\\1" mpirun "${MPIEXEC_EXECUTABLE}")
set_property(SOURCE launch/launcher.c PROPERTY COMPILE_DEFINITIONS PTC_MPIRUN="${mpirun}")

# The target `ptcube` is left for the library.
add_executable(ptcube_command main.c)
set_target_properties(ptcube_command PROPERTIES OUTPUT_NAME ptcube)
target_include_directories(ptcube_command PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ptcube_command PRIVATE ptc_cli)
install(TARGETS ptcube_command)

if(PTCUBE_HIGHWAY)
  set(folder ${CMAKE_INSTALL_LIBDIR}/ptcube)
  add_library(ptcube_vqsort MODULE ${PROJECT_SOURCE_DIR}/collectives/algorithms/sort/vqsort.cc)
  set_target_properties(ptcube_vqsort PROPERTIES OUTPUT_NAME ptcube-vqsort
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder} CXX_VISIBILITY_PRESET default)
  target_link_libraries(ptcube_vqsort PRIVATE PkgConfig::HIGHWAY)
  install(TARGETS ptcube_vqsort DESTINATION ${folder})

  file(RELATIVE_PATH from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/ptcube)
  set_property(SOURCE late_vqsort.c PROPERTY COMPILE_DEFINITIONS
               PTC_VQSORT_MODULE="${from_bin}/libptcube-vqsort.so")
  target_sources(ptcube_command PRIVATE late_vqsort.c)
  target_link_libraries(ptcube_command PRIVATE ${CMAKE_DL_LIBS})
  target_link_options(ptcube_command PRIVATE LINKER:--as-needed)
  add_dependencies(ptcube_command ptcube_vqsort)
endif()
