ptcube_add_layer(embed USES PkgConfig::JANSSON m)
