/* One random collective in any of its three forms, between two groups or within one. */
#include "random_steps.h"

#include "persistent.h"

#include <stdlib.h>

typedef struct call {
    step *now;
    MPI_Comm comm;
    enum { BLOCKING, IMMEDIATE, REPEATED } form;
    int root, count, rank, own_size, peers; /* `peers` is the size of the group that ranks name */
    int *send, *recv;
    MPI_Datatype send_type, recv_type;
    MPI_Request request;
    int counts[MAX_RANKS], starts[MAX_RANKS], own_counts[MAX_RANKS], offsets[MAX_RANKS];
    MPI_Datatype types[MAX_RANKS];
} call;

#define START(c, blocking, immediate, ...)                                                         \
    ((c)->now->name = #blocking,                                                                   \
     (c)->form == BLOCKING ? MPI_##blocking(__VA_ARGS__, (c)->comm)                                \
     : (c)->form == IMMEDIATE                                                                      \
         ? MPI_##immediate(__VA_ARGS__, (c)->comm, &(c)->request)                                  \
         : PERSISTENT(blocking)(__VA_ARGS__, (c)->comm, MPI_INFO_NULL, &(c)->request))

static int block_of(const call *c, int rank) {
    return c->count * (rank % 3) / 2;
}

static void move(call *c, int which) {
    int n = c->count, own = block_of(c, c->rank);
    for (int rank = 0; rank < c->peers; rank++) {
        c->counts[rank] = block_of(c, rank);
        c->own_counts[rank] = own;
        c->starts[rank] = (c->peers - 1 - rank) * (n + 1);
        c->offsets[rank] = c->starts[rank] * MAX_ITEM_INTS * (int)sizeof(int);
        c->types[rank] = rank % 2 ? c->send_type : c->recv_type;
    }
    MPI_Datatype out = c->send_type, in = c->recv_type;
    switch (which) {
    case 0:
        START(c, Bcast, Ibcast, c->recv, n, in, c->root);
        break;
    case 1:
        START(c, Gather, Igather, c->send, n, out, c->recv, n, in, c->root);
        break;
    case 2:
        START(c, Scatter, Iscatter, c->send, n, out, c->recv, n, in, c->root);
        break;
    case 3:
        START(c, Allgather, Iallgather, c->send, n, out, c->recv, n, in);
        break;
    case 4:
        START(c, Alltoall, Ialltoall, c->send, n, out, c->recv, n, in);
        break;
    case 5:
        START(c, Gatherv, Igatherv, c->send, own, out, c->recv, c->counts, c->starts, in, c->root);
        break;
    case 6:
        START(c, Scatterv, Iscatterv, c->send, c->counts, c->starts, out, c->recv, own, in,
              c->root);
        break;
    case 7:
        START(c, Allgatherv, Iallgatherv, c->send, own, out, c->recv, c->counts, c->starts, in);
        break;
    case 8:
        START(c, Alltoallv, Ialltoallv, c->send, c->own_counts, c->starts, out, c->recv, c->counts,
              c->starts, in);
        break;
    default:
        START(c, Alltoallw, Ialltoallw, c->send, c->own_counts, c->offsets, c->types, c->recv,
              c->counts, c->offsets, c->types);
    }
}

/* In a reduce-scatter, both groups must have vectors of the same length. */
static void reduce(call *c, int which) {
    MPI_Op op = draw(&c->now->shared, 2) ? MPI_SUM : MPI_MAX;
    int n = c->count, block = n / c->now->size * c->peers;
    for (int rank = 0; rank < c->own_size; rank++) {
        c->counts[rank] =
            rank == 0 ? n - (c->own_size - 1) * (n / 2 / c->own_size) : n / 2 / c->own_size;
    }
    if (which == 0) {
        START(c, Reduce, Ireduce, c->send, c->recv, n, MPI_INT, op, c->root);
    } else if (which == 1) {
        START(c, Allreduce, Iallreduce, c->send, c->recv, n, MPI_INT, op);
    } else if (which == 2) {
        START(c, Reduce_scatter_block, Ireduce_scatter_block, c->send, c->recv, block, MPI_INT, op);
    } else {
        START(c, Reduce_scatter, Ireduce_scatter, c->send, c->recv, c->counts, MPI_INT, op);
    }
}

/* A reference run repeats the blocking form where the other run restarts a request. */
static void run_call(call *c) {
    step *now = c->now;
    int which = draw(&now->shared, 14), rounds = c->form == REPEATED ? 2 : 1;
    c->form = now->is_reference ? BLOCKING : c->form;
    c->count = draw_count(&now->shared) / (1 + now->size / 2);
    int64_t items = (int64_t)now->size * (c->count + 1);
    c->send = draw_buffer(now, items);
    c->recv = draw_buffer(now, items);
    c->send_type = draw_pair_type(&now->shared);
    c->recv_type = draw_pair_type(&now->shared);
    c->request = MPI_REQUEST_NULL;
    uint64_t script = now->shared;
    for (int round = 0; round < rounds; round++) {
        c->send[0] += round;
        if (round == 0 || c->form != REPEATED) {
            now->shared = script;
            which < 10 ? move(c, which) : reduce(c, which - 10);
        }
        if (c->form != BLOCKING && round == 0) {
            MPI_Type_free(&c->send_type);
        }
        if (c->form == REPEATED) {
            MPI_Start(&c->request);
        }
        MPI_Wait(&c->request, MPI_STATUS_IGNORE);
        digest_ints(now, c->recv, items * MAX_ITEM_INTS);
    }
    if (c->form == REPEATED) {
        MPI_Request_free(&c->request);
    } else if (c->form == BLOCKING) {
        MPI_Type_free(&c->send_type);
    }
    MPI_Type_free(&c->recv_type);
    free(c->send);
    free(c->recv);
}

void run_persistent(step *now) {
    call c = {now,
              now->comm,
              REPEATED,
              draw(&now->shared, now->size),
              .rank = now->rank,
              .own_size = now->size,
              .peers = now->size};
    run_call(&c);
}

/* Each member sends to one of the other group, which receives from any. */
static void exchange_messages(step *now, const call *c) {
    MPI_Request request;
    MPI_Isend(&now->rank, 1, MPI_INT, c->rank % c->peers, 5, c->comm, &request);
    int sum = 0;
    for (int from = c->rank; from < c->peers; from += c->own_size) {
        int value;
        MPI_Status status;
        MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, c->comm, &status);
        sum += (value + 1) * (status.MPI_SOURCE + 100 * status.MPI_TAG);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    digest_ints(now, &sum, 1);
}

static void derive(step *now, MPI_Comm *inter, bool high) {
    MPI_Comm made;
    int which = draw(&now->shared, 3);
    if (which == 0) {
        MPI_Comm_dup(*inter, &made);
    } else if (which == 1) {
#if MPICH_NUMVERSION >= 50000000 /* which itself hangs later if the split changes the order */
        MPI_Comm_split(*inter, 0, 0, &made);
#else
        MPI_Comm_split(*inter, 0, -rank_in(*inter), &made);
#endif
    } else {
        MPI_Intercomm_merge(*inter, high, &made);
        digest_ints(now, (int[]){rank_in(made), sum_over(made, now->rank)}, 2);
    }
    if (which != 2) {
        MPI_Comm first = *inter;
        *inter = made;
        made = first;
    }
    MPI_Comm_free(&made);
}

void run_intercomm(step *now) {
    now->name = "alone";
    if (now->size == 1) {
        return;
    }
    int low_size = 1 + draw(&now->shared, now->size - 1);
    bool high = now->rank >= low_size;
    call c = {.now = now, .own_size = high ? now->size - low_size : low_size};
    c.peers = now->size - c.own_size;
    MPI_Comm half;
    MPI_Comm_split(now->comm, high, 0, &half);
    MPI_Intercomm_create(half, c.own_size - 1, now->comm, high ? low_size - 1 : now->size - 1, 3,
                         &c.comm);
    MPI_Comm_free(&half);
    derive(now, &c.comm, high);
    c.rank = rank_in(c.comm);
    exchange_messages(now, &c);
    MPI_Barrier(c.comm);
    for (int i = 0; i < 3; i++) {
        bool root_is_here = draw(&now->shared, 2) == high;
        int root = draw(&now->shared, root_is_here ? c.own_size : c.peers);
        c.root = !root_is_here ? root : root == c.rank ? MPI_ROOT : MPI_PROC_NULL;
        c.form = draw(&now->shared, 3);
        run_call(&c);
    }
    MPI_Comm_free(&c.comm);
}
