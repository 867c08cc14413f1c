ptcube_add_layer(frontend USES ptc_embed)
