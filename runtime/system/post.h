/* Parcels that go straight from any process to any other, where the engine keeps the time. Sending
 * never waits, and parcels between two processes keep their order. Real ranks use real/post.c, and
 * simulated ones simgrid/post.c. */
#ifndef PTC_POST_H
#define PTC_POST_H

#include <mpi.h>
#include <ptcube/base.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum ptc_parcel_kind {
    PTC_PARCEL_PAYLOAD,
    PTC_PARCEL_OPS, /* to the timekeeper, which sends all the rest; see live/notices.h */
    PTC_PARCEL_ANSWER,
    PTC_PARCEL_MATCH,
    PTC_PARCEL_TURN,
    PTC_PARCEL_MET,
    PTC_PARCEL_OVER,
    PTC_PARCEL_FAILURE
} ptc_parcel_kind;

/* It is freed with free. */
typedef struct ptc_parcel {
    struct ptc_parcel *next;
    int64_t bytes;
    ptc_parcel_kind kind;
    ptc_vertex source;
    uint32_t context;
    int32_t tag;
    char data[];
} ptc_parcel;

typedef struct ptc_parcel_queue {
    ptc_parcel *first, *last;
} ptc_parcel_queue;

static inline void ptc_parcel_append(ptc_parcel_queue *queue, ptc_parcel *parcel) {
    parcel->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = parcel;
    queue->last = parcel;
}

/* NULL if there is none. */
static inline ptc_parcel *ptc_parcel_take_first(ptc_parcel_queue *queue) {
    ptc_parcel *first = queue->first;
    queue->first = first ? first->next : NULL;
    return first;
}

/* Payload in this context from any other source need not wake the process. */
typedef struct ptc_post_focus {
    bool is_set;
    uint32_t context;
    ptc_vertex source;
} ptc_post_focus;

/* Starts as all zeros. */
typedef struct ptc_post {
    ptc_post_focus focus; /* until the next parcel or the end of the next await */
    int code;             /* of the first failure, in MPI's terms */
    int64_t sent, taken;
    struct ptc_post_office *office;
} ptc_post;

/* Both are collective. Before closing, all that was sent must have been taken. */
void ptc_post_open(ptc_post *post, MPI_Comm comm, bool is_crowded);
void ptc_post_close(ptc_post *post);

/* Takes the parcel over. One that is not urgent wakes only a process that expects its sender. */
void ptc_post_send(ptc_post *post, int process, ptc_parcel *parcel, bool is_urgent);
void ptc_post_expect(ptc_post *post, int process);
/* NULL if none has come. */
ptc_parcel *ptc_post_take(ptc_post *post);
/* Leaves the processor to others until a parcel may have come. A caller that also waits for
 * something else does so `briefly`. */
void ptc_post_await(ptc_post *post, bool briefly);
/* Cuts that short. Any thread may call it. */
void ptc_post_wake(const ptc_post *post);

/* These are for a second thread of each process, and need no lock. A nudge does not reach another
 * host. Awaiting says whether one came. */
void ptc_post_nudge(const ptc_post *post, int process);
bool ptc_post_await_nudge(const ptc_post *post, long longest_ns);

/* A parcel with this head, and room for its bytes. NULL, and a failure, if memory runs out. */
ptc_parcel *ptc_post_parcel(ptc_post *post, const ptc_parcel *head);

#endif
