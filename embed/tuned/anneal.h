/* Searches that move vertices and see only distances. */
#ifndef PTC_ANNEAL_H
#define PTC_ANNEAL_H

#include "quotient.h"

typedef struct ptc_annealing {
    int32_t exponent;   /* an edge costs its weight times this power of its length */
    bool whole_modules; /* move modules of PT, not vertices */
    double heat;        /* the share of uphill moves that is taken at first */
} ptc_annealing;

/* Lowers the total cost until step `until`, and never raises it. */
ptc_status ptc_anneal(ptc_quotient *quotient, const ptc_annealing *annealing, int64_t until,
                      ptc_error *error);

/* Shortens the longest edge of each batch, and never lengthens it. */
ptc_status ptc_squeeze(ptc_quotient *quotient, int64_t until, ptc_error *error);

#endif
