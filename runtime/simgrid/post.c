/* Simulated ranks share an address space and take turns, so they hand parcels over themselves. */
#include "system/post.h"

#include <simgrid/semaphore.h>
#include <xbt/sysdep.h>

/* SimGrid's time moves only when no rank can, and here it stands for nothing else. */
static const double UNTIL_ALL_WAIT_S = 1e-3;

typedef struct ptc_post_office {
    MPI_Comm comm;
    struct ptc_post_office *all; /* by process */
    ptc_parcel_queue inbox;
    sg_sem_t bell;
    bool is_asleep;
    int expected;
} office;

void ptc_post_open(ptc_post *post, MPI_Comm comm, bool is_crowded) {
    (void)is_crowded;
    int process, processes;
    MPI_Comm_rank(comm, &process);
    MPI_Comm_size(comm, &processes);
    office *all = process == 0 ? xbt_new0(office, processes) : NULL;
    MPI_Bcast((void *)&all, sizeof(office *), MPI_BYTE, 0, comm);
    post->office = &all[process];
    *post->office = (office){.comm = comm, .all = all, .bell = sg_sem_init(0)};
    MPI_Barrier(comm);
}

void ptc_post_close(ptc_post *post) {
    office *own = post->office;
    office *all = own == own->all ? own : NULL;
    sg_sem_destroy(own->bell);
    MPI_Barrier(own->comm);
    xbt_free(all);
}

void ptc_post_send(ptc_post *post, int process, ptc_parcel *parcel, bool is_urgent) {
    office *own = post->office, *far = &own->all[process];
    post->sent++;
    ptc_parcel_append(&far->inbox, parcel);
    if (far->is_asleep && (is_urgent || far->expected == own - own->all)) {
        far->is_asleep = false;
        sg_sem_release(far->bell);
    }
}

void ptc_post_expect(ptc_post *post, int process) {
    post->office->expected = process;
}

ptc_parcel *ptc_post_take(ptc_post *post) {
    ptc_parcel *parcel = ptc_parcel_take_first(&post->office->inbox);
    post->taken += parcel != NULL;
    return parcel;
}

void ptc_post_await(ptc_post *post, bool briefly) {
    office *own = post->office;
    if (own->inbox.first) {
        return;
    }
    own->is_asleep = true;
    if (briefly) {
        sg_sem_acquire_timeout(own->bell, UNTIL_ALL_WAIT_S);
    } else {
        sg_sem_acquire(own->bell);
    }
    own->is_asleep = false;
}

/* The rest are for threads, and only one thread of a simulated rank calls MPI. */
void ptc_post_wake(const ptc_post *post) {
    (void)post;
}

void ptc_post_nudge(const ptc_post *post, int process) {
    (void)post, (void)process;
}

bool ptc_post_await_nudge(const ptc_post *post, long longest_ns) {
    (void)post, (void)longest_ns;
    return false;
}
