/* The rules of EH(s,t), for the network itself and for the modules of EEH. A label is s bits a,
 * then t bits b, then the bit c. */
#ifndef PTC_EXCHANGED_H
#define PTC_EXCHANGED_H

#include <stdint.h>

/* The bits that a link at `label` may flip: c, and b where c is 1 or a where c is 0. */
static inline int32_t ptc_exchanged_bits(int32_t s, int32_t t, int32_t label) {
    return 1 | (label & 1 ? ((1 << t) - 1) << 1 : ((1 << s) - 1) << (t + 1));
}

/* Mends the highest wrong bit that can be flipped here, else flips c. In EH and in a hypercube this
 * makes a shortest path. */
static inline int32_t ptc_exchanged_next_hop(int32_t flippable, int32_t at, int32_t target) {
    return at ^ (1 << (31 - __builtin_clz((unsigned)((at ^ target) & flippable) | 1U)));
}

#endif
