/* Parcels as MPI messages. */
#include "system/post.h"

#include "allocate.h"
#include "system/doorbell.h"
#include "wire.h"

#include <sched.h>
#include <time.h>

/* A parcel that is too long for one message goes on in further ones. */
enum { TAG_HEAD, TAG_REST, PIECE_BYTES = PTC_MAX_CHUNK_BYTES };
enum { SENDS_BETWEEN_SWEEPS = 32, POLLS_BEFORE_SWEEP = 3, POLLS_BEFORE_NAP = 16 };
/* MPI may need this process without a bell's ringing, above all for its sends. */
enum { NAP_NS = 50000, SLEEP_WHILE_SENDING_NS = 1000000, SLEEP_NS = 10000000 };

typedef struct ptc_post_office {
    MPI_Comm comm;
    int process;
    bool is_crowded;
    bool is_one_host; /* so every parcel rings the bell */
    ptc_parcel_queue own;
    int64_t received, idle_polls;

    /* The sends under way. A parcel goes with its last piece. */
    MPI_Request *sends;
    ptc_parcel **parcels;
    int64_t send_count, send_capacity, parcel_capacity, next_sweep;

    ptc_doorbells bells;
    ptc_doorbell *bell_of[];
} office;

static void check(ptc_post *post, int code) {
    post->code = post->code == MPI_SUCCESS ? code : post->code;
}

void ptc_post_open(ptc_post *post, MPI_Comm comm, bool is_crowded) {
    office fresh = {.is_crowded = is_crowded, .is_one_host = true};
    int processes;
    MPI_Comm_rank(comm, &fresh.process);
    MPI_Comm_size(comm, &processes);
    check(post, MPI_Comm_dup(comm, &fresh.comm));
    ptc_doorbells_open(&fresh.bells, comm);
    MPI_Barrier(comm);
    office *own = post->office = malloc(sizeof *own + (size_t)processes * sizeof(ptc_doorbell *));
    if (!own) {
        check(post, MPI_ERR_NO_MEM);
        return;
    }
    *own = fresh;
    for (int process = 0; process < processes; process++) {
        own->bell_of[process] = ptc_doorbell_of(&own->bells, comm, process);
        own->is_one_host &= own->bell_of[process] != NULL;
    }
}

void ptc_post_close(ptc_post *post) {
    office *own = post->office;
    MPI_Waitall((int)own->send_count, own->sends, MPI_STATUSES_IGNORE);
    for (int64_t i = 0; i < own->send_count; i++) {
        free(own->parcels[i]);
    }
    ptc_doorbells_close(&own->bells);
    MPI_Comm_free(&own->comm);
    free(own->sends);
    free((void *)own->parcels);
    free(own);
}

/* Frees the parcels that have left. A test that fails may yield, so it stops at the first. */
static void sweep(ptc_post *post) {
    office *own = post->office;
    int64_t left = 0;
    for (int done = true; done && left < own->send_count; left += done) {
        check(post, MPI_Test(&own->sends[left], &done, MPI_STATUS_IGNORE));
        free(done ? own->parcels[left] : NULL);
    }
    own->send_count -= left;
    if (left > 0) {
        memmove(own->sends, own->sends + left, (size_t)own->send_count * sizeof(MPI_Request));
        memmove((void *)own->parcels, (void *)(own->parcels + left),
                (size_t)own->send_count * sizeof(ptc_parcel *));
    }
    own->next_sweep = own->send_count + SENDS_BETWEEN_SWEEPS;
}

static int piece_bytes(int64_t bytes, int64_t done) {
    return bytes - done < PIECE_BYTES ? (int)(bytes - done) : PIECE_BYTES;
}

static uint64_t focus_on(uint32_t context, ptc_vertex source) {
    return ((uint64_t)context + 1) << 32 | (uint32_t)source;
}

void ptc_post_send(ptc_post *post, int process, ptc_parcel *parcel, bool is_urgent) {
    office *own = post->office;
    post->sent++;
    if (process == own->process) {
        ptc_parcel_append(&own->own, parcel);
        return;
    }
    const int64_t bytes = (int64_t)sizeof *parcel + parcel->bytes;
    for (int64_t done = 0; done < bytes; done += PIECE_BYTES) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
        if (!PTC_GROW(own->sends, own->send_capacity, own->send_count) ||
            // NOLINTNEXTLINE(bugprone-sizeof-expression): likewise
            !PTC_GROW(own->parcels, own->parcel_capacity, own->send_count)) {
            check(post, MPI_ERR_NO_MEM);
            return;
        }
        own->parcels[own->send_count] = done + PIECE_BYTES >= bytes ? parcel : NULL;
        check(post,
              MPI_Isend((char *)parcel + done, piece_bytes(bytes, done), MPI_BYTE, process,
                        done ? TAG_REST : TAG_HEAD, own->comm, &own->sends[own->send_count++]));
    }
    ptc_doorbell *bell = own->bell_of[process];
    if (bell) {
        bell->parcels++;
        const uint64_t focus = bell->focus, offer = focus_on(parcel->context, parcel->source);
        is_urgent &=
            parcel->kind != PTC_PARCEL_PAYLOAD || focus >> 32 != offer >> 32 || focus == offer;
        ptc_doorbell_ring(is_urgent || bell->expected == own->process ? bell : NULL);
    }
    if (own->send_count >= own->next_sweep) {
        sweep(post);
    }
}

void ptc_post_expect(ptc_post *post, int process) {
    if (post->office->bells.own) {
        post->office->bells.own->expected = process;
    }
}

/* The sender may have to help. */
static void finish_receive(ptc_post *post, MPI_Request *receive, int sender) {
    for (int done = false; post->code == MPI_SUCCESS;) {
        check(post, MPI_Test(receive, &done, MPI_STATUS_IGNORE));
        if (done) {
            return;
        }
        ptc_doorbell_ring(post->office->bell_of[sender]);
    }
}

static ptc_parcel *receive_rest(ptc_post *post, ptc_parcel *start, int sender) {
    const int64_t bytes = (int64_t)sizeof *start + start->bytes;
    ptc_parcel *parcel = realloc(start, (size_t)bytes);
    if (!parcel) {
        check(post, MPI_ERR_NO_MEM);
        free(start);
    }
    for (int64_t done = PIECE_BYTES; parcel && done < bytes; done += PIECE_BYTES) {
        MPI_Request receive = MPI_REQUEST_NULL;
        check(post, MPI_Irecv((char *)parcel + done, piece_bytes(bytes, done), MPI_BYTE, sender,
                              TAG_REST, post->office->comm, &receive));
        finish_receive(post, &receive, sender);
    }
    return parcel;
}

static bool is_surely_empty(const office *own) {
    return own->is_one_host && own->bells.own->parcels <= own->received;
}

/* A probe reports a message only in the call after the one that takes it in. */
static ptc_parcel *receive(ptc_post *post) {
    office *own = post->office;
    MPI_Message message;
    MPI_Status status = {0};
    int found = false, bytes;
    for (int tries = 0; tries < 2 && !found && !is_surely_empty(own); tries++) {
        check(post, MPI_Improbe(MPI_ANY_SOURCE, TAG_HEAD, own->comm, &found, &message, &status));
    }
    if (!found) {
        return NULL;
    }
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    ptc_parcel *parcel = ptc_post_parcel(post, &(ptc_parcel){.bytes = bytes - (int)sizeof *parcel});
    if (parcel) {
        MPI_Request request = MPI_REQUEST_NULL;
        check(post, MPI_Imrecv(parcel, bytes, MPI_BYTE, &message, &request));
        finish_receive(post, &request, status.MPI_SOURCE);
        own->received++;
    }
    return parcel && bytes == PIECE_BYTES ? receive_rest(post, parcel, status.MPI_SOURCE) : parcel;
}

ptc_parcel *ptc_post_take(ptc_post *post) {
    office *own = post->office;
    ptc_parcel *parcel = own->own.first ? ptc_parcel_take_first(&own->own) : receive(post);
    post->taken += parcel != NULL;
    post->focus.is_set &= !parcel;
    own->idle_polls = parcel ? 0 : own->idle_polls + 1;
    return parcel;
}

/* MPI's own work goes on only inside its calls. */
static void let_mpi_work(ptc_post *post) {
    check(post,
          MPI_Iprobe(MPI_ANY_SOURCE, TAG_HEAD, post->office->comm, &(int){0}, MPI_STATUS_IGNORE));
}

void ptc_post_await(ptc_post *post, bool briefly) {
    office *own = post->office;
    /* A test that fails costs a crowded host a switch of context, so the first sleep has none. */
    const bool seems_held_up =
        own->idle_polls > POLLS_BEFORE_SWEEP || own->send_count > SENDS_BETWEEN_SWEEPS;
    if (seems_held_up || !own->is_crowded) {
        sweep(post);
    }
    if (own->own.first || !own->is_crowded) {
        let_mpi_work(post);
        return;
    }
    if (own->is_one_host) {
        own->bells.own->focus =
            post->focus.is_set ? focus_on(post->focus.context, post->focus.source) : 0;
        post->focus.is_set = false;
        ptc_doorbell_arm(own->bells.own);
    }
    if (is_surely_empty(own)) {
        ptc_doorbell_sleep(own->bells.own, briefly ? NAP_NS
                                           : seems_held_up && own->send_count > 0
                                               ? SLEEP_WHILE_SENDING_NS
                                               : SLEEP_NS);
        if (is_surely_empty(own)) {
            let_mpi_work(post);
        }
    } else if (own->idle_polls < POLLS_BEFORE_NAP) {
        sched_yield();
    } else {
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    }
}

void ptc_post_wake(const ptc_post *post) {
    if (post->office->bells.own) {
        sem_post(&post->office->bells.own->rung);
    }
}

void ptc_post_nudge(const ptc_post *post, int process) {
    if (post->office->bell_of[process]) {
        sem_post(&post->office->bell_of[process]->nudged);
    }
}

bool ptc_post_await_nudge(const ptc_post *post, long longest_ns) {
    if (post->office->bells.own) {
        return ptc_doorbell_await_nudge(post->office->bells.own, longest_ns);
    }
    nanosleep(&(struct timespec){.tv_nsec = longest_ns}, NULL);
    return false;
}
