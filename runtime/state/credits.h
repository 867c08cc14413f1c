/* What one vertex may have outstanding towards another. These limits bound every relay's memory. */
#ifndef PTC_CREDITS_H
#define PTC_CREDITS_H

#include "wire.h"

enum { PTC_EAGER_UNIT_BYTES = 64, PTC_MAX_EAGER_UNITS = (1 << 20) / PTC_EAGER_UNIT_BYTES };

typedef union ptc_credits {
    struct {
        uint16_t eager_units; /* payload that no receive has matched */
        uint8_t packets;      /* other than eager ones, that are not yet at their target */
        uint8_t early : 4;    /* streams of each kind that are not yet received */
        uint8_t deliveries : 4;
    };
    uint32_t all; /* no field overflows, so one addition or subtraction serves them all */
} ptc_credits;

/* An empty message is charged too, for the record that holds it. */
static inline uint16_t ptc_eager_units(int64_t bytes) {
    return (uint16_t)((uint64_t)bytes / PTC_EAGER_UNIT_BYTES + 2);
}

static inline ptc_credits ptc_eager_cost(int64_t bytes) {
    return (ptc_credits){.eager_units = ptc_eager_units(bytes)};
}

static inline bool ptc_credits_cover(ptc_credits spent, int64_t eager_bytes) {
    return spent.eager_units + ptc_eager_units(eager_bytes) <= PTC_MAX_EAGER_UNITS;
}

/* Whether the other end could run short before a packet happens to take these back. */
static inline bool ptc_credits_due(ptc_credits owed) {
    return owed.packets >= PTC_MAX_PACKETS / 2 || owed.eager_units >= PTC_MAX_EAGER_UNITS / 2 ||
           owed.early || owed.deliveries;
}

#endif
