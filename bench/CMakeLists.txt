# cmake/Simulation.cmake takes run/simgrid/ in place of run/real/.
file(GLOB simulated_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} run/simgrid/*.c)
ptcube_add_layer(bench USES ptc_collectives ptc_stats EXCEPT main.c ${simulated_sources})
target_compile_definitions(ptc_bench PRIVATE PTC_BUILD_TYPE="$<CONFIG>"
                           PTC_COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
target_link_libraries(ptc_bench PRIVATE pthread ${CMAKE_DL_LIBS})

add_executable(ptcube-bench main.c)
target_link_libraries(ptcube-bench PRIVATE ptc_bench)
install(TARGETS ptcube-bench)
