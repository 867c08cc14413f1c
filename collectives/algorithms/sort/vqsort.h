/* Highway's vectorised quicksort. It is called only where PTC_HAVE_HIGHWAY is defined.
 *
 * Highway spends 5 ms calibrating a timer whenever it is loaded. So the command and the preloaded
 * library, which start with every rank, define this function themselves and do not link Highway. */
#ifndef PTC_VQSORT_H
#define PTC_VQSORT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Signed integers of 4 or 8 bytes. */
void ptc_vqsort(void *keys, size_t count, size_t width);

#ifdef __cplusplus
}
#endif

#endif
