/* Lets an idle rank sleep until a neighbour sends it a packet. MPI can only be polled, so where
 * ranks outnumber cores the idle ones would otherwise take turns away from those that have work.
 * Each rank has a semaphore in memory that the ranks of its host share. */
#ifndef PTC_DOORBELL_H
#define PTC_DOORBELL_H

#include <mpi.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct ptc_doorbell {
    atomic_bool armed;
    atomic_int expected;  /* see ptc_post_expect */
    atomic_llong parcels; /* that have been sent to it */
    atomic_ullong focus;  /* 0, or the context plus 1 and the source of a ptc_post_focus */
    sem_t rung;
    sem_t nudged; /* see ptc_post_nudge */
} ptc_doorbell;

typedef struct ptc_doorbells {
    ptc_doorbell *own; /* NULL if there are none */
    MPI_Win window;
} ptc_doorbells;

/* Both are collective. Where MPI cannot share memory there are no doorbells. */
void ptc_doorbells_open(ptc_doorbells *bells, MPI_Comm comm);
void ptc_doorbells_close(ptc_doorbells *bells);

/* NULL for a rank on another host. */
ptc_doorbell *ptc_doorbell_of(const ptc_doorbells *bells, MPI_Comm comm, int rank);

/* Arm the bell, look once more for packets, and only then sleep. */
static inline void ptc_doorbell_arm(ptc_doorbell *own) {
    own->armed = true;
}
void ptc_doorbell_sleep(ptc_doorbell *own, long longest_ns);
/* Says whether there was a nudge. */
bool ptc_doorbell_await_nudge(ptc_doorbell *own, long longest_ns);

static inline void ptc_doorbell_ring(ptc_doorbell *bell) {
    if (bell && atomic_exchange(&bell->armed, false)) {
        sem_post(&bell->rung);
    }
}

#endif
