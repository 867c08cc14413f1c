if(NOT TARGET ptcube_preload)
  return()
endif()

find_package(Threads REQUIRED)
find_package(OpenMP COMPONENTS C)
set(programs ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_executable(record_list_ops list_ops.c)
target_link_libraries(record_list_ops PRIVATE ptc_recordings)
add_executable(record_work work.c)
target_compile_options(record_work PRIVATE -g)
target_link_libraries(record_work PRIVATE MPI::MPI_C Threads::Threads
                      $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)

foreach(script command calls)
  ptcube_add_script_test(record_${script} ${script}.sh MPI ARGS ${programs})
endforeach()
# The sanitizers take time of their own, and other programs cannot load a library that has them.
if(NOT PTCUBE_SANITIZE)
  foreach(script computation fortran)
    ptcube_add_script_test(record_${script} ${script}.sh MPI ARGS ${programs})
  endforeach()
endif()
