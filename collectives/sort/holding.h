/* The sorted keys that a member holds from one stage of a sort to the next.
 *
 * A sort is made of activities that each take some stages. An activity's function is called once a
 * stage. It returns false after adding steps, and true, having added none, once it is over. */
#ifndef PTC_HOLDING_H
#define PTC_HOLDING_H

#include "keys.h"
#include "patterns/shape.h"

typedef struct ptc_key_room {
    ptc_place place;
    int64_t capacity; /* in keys */
} ptc_key_room;

typedef struct ptc_holding {
    const ptc_key_kernels *kernels;
    ptc_key_kind kind;
    int64_t width;
    int64_t count;
    ptc_key_room keys, spare, inbox;
    ptc_place letter, reply; /* PTC_EAGER_BYTES each, for counts, samples and short blocks */
    ptc_schedule *schedule;
} ptc_holding;

/* Sorts the member's own keys where they are. False if memory runs out. */
bool ptc_holding_begin(ptc_holding *holding, const ptc_problem *problem,
                       const ptc_key_kernels *kernels, ptc_schedule *schedule);
/* Once the member holds as many keys as it gave: gives them back. */
void ptc_holding_end(ptc_holding *holding);

/* Addresses hold only until scratch is next provided. */
static inline void *ptc_holding_at(const ptc_holding *holding, ptc_place place) {
    return ptc_memory_at(holding->schedule->memory, place);
}

static inline ptc_keys ptc_holding_keys(const ptc_holding *holding) {
    return (ptc_keys){ptc_holding_at(holding, holding->keys.place), holding->count, holding->width};
}

/* Swaps the first bytes of `letter` for as many in `reply`. */
void ptc_holding_correspond(ptc_holding *holding, int32_t peer, int64_t bytes);

/* A run of the held keys, which starts or ends with them. */
typedef struct ptc_key_range {
    int64_t first, count;
} ptc_key_range;

/* Sends those keys, and receives `count` others in the inbox. */
void ptc_holding_trade(ptc_holding *holding, int32_t peer, ptc_key_range given, int64_t count);
/* Drops those keys, and merges the rest with the `count` at `received`. */
void ptc_holding_replace(ptc_holding *holding, ptc_key_range given, ptc_place received,
                         int64_t count);
/* Moves the keys out of the caller's buffer. */
void ptc_holding_vacate(ptc_holding *holding);

#endif
