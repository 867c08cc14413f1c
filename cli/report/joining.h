/* A sweep keeps each operation in a file of its own. The report shows them as one run. */
#ifndef PTC_JOINING_H
#define PTC_JOINING_H

#include "source.h"

/* Whether two result files have no operation in common and agree in all else but the date and the
 * fit: the embedding, the settings, the build, the hosts and the bindings. */
bool ptc_sources_can_join(const ptc_source *first, const ptc_source *second);

/* Adds the results and notes of `second` to `first`, which keeps its own fit if it has one. */
ptc_status ptc_sources_join(ptc_source *first, const ptc_source *second, ptc_error *error);

#endif
