/* Changing what the loader finds under a name in another library. */
#ifndef PTC_SYMBOLS_H
#define PTC_SYMBOLS_H

#include "handle_map.h"

/* The map leads from the addresses of functions to their replacements. Afterwards every exported
 * name of such a function stands for its replacement. False if the system forbids it. */
bool ptc_symbols_redirect(const ptc_handle_map *replacements);

#endif
