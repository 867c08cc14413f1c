/* The collectives that are made of plain messages: those among neighbours, and those between the
 * sides of an intercommunicator. They mirror mpi/neighbourhood.c and mpi/intercomm_collectives.c.
 */
#include "collective.h"
#include "plan.h"

/* Returns the step's place, or `follows` if there is no such peer. */
static int32_t plan_message(const ptc_members *members, bool sends, int peer, int tag,
                            int64_t bytes, int32_t follows) {
    ptc_op op = {.kind = sends ? PTC_OP_SEND : PTC_OP_RECEIVE,
                 .tag = tag,
                 .bytes = sends && bytes > 0 ? bytes : 0};
    if (peer < 0 || !ptc_members_address(members, peer, &op)) {
        return follows;
    }
    op.context += PTC_INNER_MESSAGES;
    return ptc_plan_add(&op, follows);
}

typedef struct neighbours {
    int counts[2]; /* of sources, and of targets */
    int *ranks[2];
} neighbours;

/* There is room for weights after the ranks, since MPI always writes them. */
static neighbours allocate_neighbours(int sources, int targets, bool are_the_same) {
    int *ranks = ptc_describe_allocate(2 * ((int64_t)sources + targets), sizeof *ranks);
    return (neighbours){{sources, targets}, {ranks, ranks + (are_the_same ? 0 : sources)}};
}

static neighbours find_neighbours(MPI_Comm comm, int topology, int own) {
    int in, out, weighted;
    neighbours around;
    if (topology == MPI_CART) {
        ptc_serve_MPI_Cartdim_get(comm, &in);
        around = allocate_neighbours(2 * in, 2 * in, true);
        for (int slot = 0; slot < 2 * in; slot += 2) {
            ptc_serve_MPI_Cart_shift(comm, slot / 2, 1, *around.ranks + slot,
                                     *around.ranks + slot + 1);
        }
    } else if (topology == MPI_GRAPH) {
        ptc_serve_MPI_Graph_neighbors_count(comm, own, &in);
        around = allocate_neighbours(in, in, true);
        ptc_serve_MPI_Graph_neighbors(comm, own, in, *around.ranks);
    } else {
        ptc_serve_MPI_Dist_graph_neighbors_count(comm, &in, &out, &weighted);
        around = allocate_neighbours(in, out, false);
        int *weights = around.ranks[1] + out;
        ptc_serve_MPI_Dist_graph_neighbors(comm, in, around.ranks[0], weights, out, around.ranks[1],
                                           weights + in);
    }
    return around;
}

static int64_t bytes_for(const ptc_collective_arguments *given, int index) {
    return ptc_block_bytes(&given->send, given->operation == PTC_ALLGATHER ? 0 : index);
}

/* In a periodic dimension of length one or two both neighbours are the same rank, so the direction
 * is the tag. */
bool ptc_plan_among_neighbours(const ptc_members *members, MPI_Comm comm,
                               const ptc_collective_arguments *given) {
    int topology = MPI_UNDEFINED;
    ptc_serve_MPI_Topo_test(comm, &topology);
    if (topology == MPI_UNDEFINED) {
        return false;
    }
    const neighbours around = find_neighbours(comm, topology, members->own);
    for (int sends = 0; sends <= 1; sends++) {
        for (int slot = 0; slot < around.counts[sends]; slot++) {
            const int peer = around.ranks[sends][slot];
            plan_message(members, sends, peer, topology == MPI_CART ? slot ^ sends : 0,
                         sends && peer >= 0 ? bytes_for(given, slot) : 0, 0);
        }
    }
    free(*around.ranks);
    return true;
}

/* A gather, scatter, allgather or alltoall sends each block straight to the rank that needs it. */
static void plan_blocks(const ptc_members *members, const ptc_collective_arguments *given) {
    const ptc_operation operation = given->operation;
    if ((operation == PTC_GATHER || operation == PTC_SCATTER) && given->root != MPI_ROOT) {
        const bool sends = operation == PTC_GATHER && given->root >= 0;
        plan_message(members, sends, given->root, 0, sends ? bytes_for(given, 0) : 0, 0);
        return;
    }
    for (int i = 0; i < members->peers.count; i++) {
        const int peer = (members->own + i) % members->peers.count;
        if (operation != PTC_SCATTER) {
            plan_message(members, false, peer, 0, 0, 0);
        }
        if (operation != PTC_GATHER) {
            plan_message(members, true, peer, 0, bytes_for(given, peer), 0);
        }
    }
}

static ptc_side whole_vector(const ptc_members *members, const ptc_collective_arguments *given) {
    ptc_side vector = {.type = given->receive.type};
    for (int i = 0; i < (given->operation == PTC_REDUCE_SCATTER ? members->local.count : 1); i++) {
        vector.count +=
            given->is_varying ? ptc_integers_at(given->receive.counts, i) : given->receive.count;
    }
    return vector;
}

/* The others reduce within a side, cross once, and spread within the other side. */
static bool plan_stages(ptc_members *members, const ptc_collective_arguments *given) {
    enum { TAGS = 1 << 10 };
    const int tag = 1 + members->staged_calls;
    members->staged_calls = tag % TAGS;
    if (given->root == MPI_PROC_NULL) {
        return true;
    }
    const ptc_side vector = whole_vector(members, given);
    const int64_t bytes = ptc_block_bytes(&vector, 0);
    const bool reduces = given->operation != PTC_BCAST, spreads = given->operation != PTC_REDUCE;
    if (given->root == MPI_ROOT) {
        return plan_message(members, spreads, 0, tag, bytes, 0);
    }
    const ptc_collective_arguments reduction = {PTC_REDUCE, .receive = vector, .reduces = true,
                                                .op = given->op};
    int32_t latest = reduces ? ptc_plan_within_side(members, &reduction, 0) : 0;
    if (reduces && !latest) {
        return false;
    }
    if (members->own == 0 && reduces) {
        plan_message(members, true, given->root, tag, bytes, latest);
    }
    if (members->own == 0 && spreads) {
        latest = plan_message(members, false, given->root, tag, 0, latest);
    }
    ptc_collective_arguments spreading = {PTC_BCAST, given->receive, given->receive,
                                          .is_varying = given->is_varying};
    if (given->operation == PTC_REDUCE_SCATTER) {
        spreading.operation = PTC_SCATTER;
        spreading.receive.counts.values = NULL;
        spreading.receive.count = given->is_varying
                                      ? ptc_integers_at(given->receive.counts, members->own)
                                      : given->receive.count;
    }
    return !spreads || ptc_plan_within_side(members, &spreading, latest);
}

bool ptc_plan_across_sides(ptc_members *members, const ptc_collective_arguments *given) {
    if (given->operation == PTC_SCAN || given->operation == PTC_EXSCAN ||
        given->send.buffer == MPI_IN_PLACE || given->root >= members->peers.count) {
        return false;
    }
    if (given->operation == PTC_BARRIER) {
        return ptc_plan_collective(members, PTC_BARRIER, 0);
    }
    if (given->operation == PTC_BCAST || given->reduces) {
        return plan_stages(members, given);
    }
    plan_blocks(members, given);
    return true;
}
