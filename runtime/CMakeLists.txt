# cmake/Simulation.cmake takes simgrid/ in place of real/.
file(GLOB simulated_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} simgrid/*.c)
ptcube_add_layer(runtime USES ptc_algorithms MPI::MPI_C PkgConfig::HWLOC EXCEPT ${simulated_sources})
target_include_directories(ptc_runtime PUBLIC real/include)
# Packing a header's fields into vectors stalls the loads that follow, which shows in a short hop.
target_compile_options(ptc_runtime PRIVATE -fno-tree-slp-vectorize)
