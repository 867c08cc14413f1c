ptcube_add_layer(runtime USES ptc_embed MPI::MPI_C PkgConfig::HWLOC)
