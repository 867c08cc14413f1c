#include "doorbell.h"

#include <time.h>

/* Each bell has cache lines of its own. */
enum { BELL_BYTES = 128 };
_Static_assert(sizeof(ptc_doorbell) <= BELL_BYTES, "a doorbell must fit its room");

/* Under Open MPI's monitoring, no rank can look into a shared window. */
static bool can_find_bells(MPI_Win window) {
    MPI_Aint bytes;
    int unit;
    ptc_doorbell *first;
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    return MPI_Win_shared_query(window, 0, &bytes, &unit, &first) == MPI_SUCCESS;
}

void ptc_doorbells_open(ptc_doorbells *bells, MPI_Comm comm) {
    MPI_Comm host;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_set_errhandler(host, MPI_ERRORS_RETURN);
    if (MPI_Win_allocate_shared(BELL_BYTES, 1, MPI_INFO_NULL, host, &bells->own, &bells->window) !=
        MPI_SUCCESS) {
        bells->own = NULL;
    } else if (can_find_bells(bells->window)) {
        bells->own->armed = false;
        bells->own->expected = 0;
        bells->own->parcels = 0;
        bells->own->focus = 0;
        sem_init(&bells->own->rung, true, 0);
        sem_init(&bells->own->nudged, true, 0);
    } else {
        MPI_Win_free(&bells->window);
        bells->own = NULL;
    }
    MPI_Comm_free(&host);
}

void ptc_doorbells_close(ptc_doorbells *bells) {
    if (bells->own) {
        MPI_Win_free(&bells->window);
    }
}

ptc_doorbell *ptc_doorbell_of(const ptc_doorbells *bells, MPI_Comm comm, int rank) {
    if (!bells->own) {
        return NULL;
    }
    MPI_Group all, host;
    int host_rank, unit;
    MPI_Comm_group(comm, &all);
    MPI_Win_get_group(bells->window, &host);
    MPI_Group_translate_ranks(all, 1, &rank, host, &host_rank);
    MPI_Group_free(&all);
    MPI_Group_free(&host);
    ptc_doorbell *bell = NULL;
    MPI_Aint bytes;
    if (host_rank != MPI_UNDEFINED) {
        MPI_Win_shared_query(bells->window, host_rank, &bytes, &unit, &bell);
    }
    return bell;
}

static bool await(sem_t *signal, long longest_ns) {
    enum { SECOND_NS = 1000000000 };
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + longest_ns) / SECOND_NS;
    until.tv_nsec = (until.tv_nsec + longest_ns) % SECOND_NS;
    const bool has_come = sem_clockwait(signal, CLOCK_MONOTONIC, &until) == 0;
    while (sem_trywait(signal) == 0) {
        /* Those that came while it was awake would cut later sleeps short. */
    }
    return has_come;
}

void ptc_doorbell_sleep(ptc_doorbell *own, long longest_ns) {
    await(&own->rung, longest_ns);
}

bool ptc_doorbell_await_nudge(ptc_doorbell *own, long longest_ns) {
    return await(&own->nudged, longest_ns);
}
