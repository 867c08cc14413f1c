ptcube_add_layer(collectives USES ptc_runtime)
