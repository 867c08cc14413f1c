/* Running gnuplot. */
#ifndef PTC_GNUPLOT_H
#define PTC_GNUPLOT_H

#include <ptcube/base.h>
#include <stdbool.h>
#include <stdio.h>

/* Runs the script that `write_script` makes of `content`, which selects the svg terminal, and
 * copies the <svg> element to `stream`. Sets *missing, and succeeds, if there is no gnuplot. */
ptc_status ptc_gnuplot_draw(FILE *stream, void (*write_script)(FILE *script, const void *content),
                            const void *content, bool *missing, ptc_error *error);

#endif
