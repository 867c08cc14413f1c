pkg_check_modules(CUNIT IMPORTED_TARGET cunit)
if(NOT CUNIT_FOUND)
  message(STATUS "CUnit is not installed, so the tests are left out")
  return()
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(ptc_test_support STATIC support/suite.c)
target_include_directories(ptc_test_support PUBLIC support)
target_link_libraries(ptc_test_support PUBLIC PkgConfig::CUNIT ptc_embed)
add_library(ptc_test_mpi_support STATIC support/mpi_suite.c)
target_link_libraries(ptc_test_mpi_support PUBLIC ptc_test_support MPI::MPI_C)

# For tests that start MPI, however they do it: one at a time, and none for ever.
function(ptcube_mark_mpi_test name)
  set_tests_properties(${name} PROPERTIES RESOURCE_LOCK mpi TIMEOUT 300 PROCESSORS 2)
  set_property(TEST ${name} APPEND PROPERTY LABELS mpi)
  # MPI libraries leak at exit, so only the tests without MPI look for leaks.
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endfunction()

# ptcube_add_test(NAME SOURCES files... USES targets... [RANKS counts...])
# A CUnit program. With RANKS it runs under MPI, once for each count, as the tests NAME_COUNT.
function(ptcube_add_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES;RANKS" ${ARGN})
  add_executable(test_${name} ${ARG_SOURCES})
  if(ARG_RANKS)
    target_link_libraries(test_${name} PRIVATE ${ARG_USES} ptc_test_mpi_support)
    foreach(ranks IN LISTS ARG_RANKS)
      add_test(NAME ${name}_${ranks}
               COMMAND ${PROJECT_SOURCE_DIR}/tests/support/launch ${ranks} $<TARGET_FILE:test_${name}>)
      ptcube_mark_mpi_test(${name}_${ranks})
      set_property(TEST ${name}_${ranks} APPEND PROPERTY ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE})
    endforeach()
  else()
    target_link_libraries(test_${name} PRIVATE ${ARG_USES} ptc_test_support)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
  endif()
endfunction()

# ptcube_add_script_test(NAME SCRIPT [MPI] [ARGS arguments...])
# A shell script that uses the built commands as a user would; see support/script.sh.
function(ptcube_add_script_test name script)
  cmake_parse_arguments(ARG "MPI" "" "ARGS" ${ARGN})
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARG_ARGS})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT
    "PTCUBE_BIN=${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR};MPIEXEC=${MPIEXEC_EXECUTABLE}")
  if(ARG_MPI)
    ptcube_mark_mpi_test(${name})
  endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
