#include "members.h"

#include "handle_map.h"
#include "plan.h"
#include "ptrec/bytes.h"

static ptc_handle_map communicators, uses_of_seeds;
static ptc_members *world;
static MPI_Group world_group;

static ptc_members *create(int32_t local_count, int32_t remote_count) {
    const size_t rank_bytes = (size_t)(local_count + remote_count) * sizeof(int32_t);
    ptc_members *members = ptc_describe_allocate(1, sizeof *members + rank_bytes);
    members->local = members->peers = (ptc_numbers){members->ranks, local_count};
    if (remote_count > 0) {
        members->peers = (ptc_numbers){members->ranks + local_count, remote_count};
    }
    return members;
}

void ptc_members_register(ptc_members *members, MPI_Comm comm) {
    free(ptc_members_withdraw(comm)); /* one that was freed out of sight */
    ptc_require_memory(ptc_handle_map_add(&communicators, comm, members));
}

void ptc_members_start(void) {
    int size, rank;
    ptc_serve_MPI_Comm_size(MPI_COMM_WORLD, &size);
    ptc_serve_MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    ptc_serve_MPI_Comm_group(MPI_COMM_WORLD, &world_group);
    world = create(size, 0);
    world->own = rank;
    for (int i = 0; i < size; i++) {
        world->ranks[i] = i;
    }
}

static int64_t context_of(uint64_t seed, const void *data, size_t size) {
    const uint64_t sum =
        ptc_checksum(ptc_checksum(PTC_EMPTY_CHECKSUM, &seed, sizeof seed), data, size);
    return (int64_t)((sum ^ sum >> 32) % (INT64_MAX / PTC_CONTEXTS - 1) + 1) * PTC_CONTEXTS;
}

int64_t ptc_members_new_context(ptc_members *parent) {
    parent->offspring++;
    return context_of((uint64_t)parent->context, &parent->offspring, sizeof parent->offspring);
}

int64_t ptc_context_in_turn(uint64_t seed, const void *data, size_t size, bool end) {
    const uint64_t series = (uint64_t)context_of(seed, data, size);
    uint64_t *uses = ptc_handle_map_find(&uses_of_seeds, series + end);
    if (!uses) {
        uses = ptc_describe_allocate(1, sizeof *uses);
        ptc_require_memory(ptc_handle_map_add(&uses_of_seeds, series + end, uses));
    }
    ++*uses;
    return context_of(series, uses, sizeof *uses);
}

int32_t *ptc_world_ranks_of(MPI_Group group, int32_t *count) {
    MPI_Group_size(group, count);
    int32_t *ranks = ptc_describe_allocate(2 * (int64_t)*count, sizeof *ranks);
    for (int32_t i = 0; i < *count; i++) {
        ranks[*count + i] = i;
    }
    MPI_Group_translate_ranks(group, *count, ranks + *count, world_group, ranks);
    return ranks;
}

static bool has_two_sides(const ptc_members *members) {
    return members->peers.items != members->local.items;
}

static bool is_first_side(const ptc_members *members) {
    return members->local.items[0] <= members->peers.items[0];
}

/* Both sides, in an order on which they agree. The caller frees the items. */
static ptc_numbers list_everyone(const ptc_members *members) {
    const ptc_numbers first = is_first_side(members) ? members->local : members->peers;
    const ptc_numbers second = is_first_side(members) ? members->peers : members->local;
    const int32_t more = has_two_sides(members) ? second.count : 0;
    int32_t *all = ptc_describe_allocate(first.count + more, sizeof *all);
    memcpy(mempcpy(all, first.items, (size_t)first.count * sizeof *all), second.items,
           (size_t)more * sizeof *all);
    return (ptc_numbers){all, first.count + more};
}

static void put_group(ptc_described_call *call, int64_t context, ptc_numbers ranks) {
    ptc_put(call, &(ptc_op){.kind = PTC_OP_GROUP, .context = context, .members = ranks});
}

static void define(ptc_described_call *call, ptc_members *members, int64_t context) {
    const ptc_numbers all = list_everyone(members);
    members->context = members->local_context = context;
    put_group(call, context, all);
    free((void *)all.items);
    if (has_two_sides(members)) {
        members->local_context += is_first_side(members) ? PTC_FIRST_SIDE : PTC_SECOND_SIDE;
        put_group(call, members->local_context, members->local);
    }
}

ptc_members *ptc_members_copy(ptc_described_call *call, const ptc_members *from, int64_t context) {
    const int32_t remote_count = has_two_sides(from) ? from->peers.count : 0;
    ptc_members *members = create(from->local.count, remote_count);
    memcpy(members->ranks, from->ranks,
           (size_t)(from->local.count + remote_count) * sizeof *from->ranks);
    members->own = from->own;
    define(call, members, context);
    return members;
}

ptc_members *ptc_members_of_group(ptc_described_call *call, MPI_Group group, uint64_t seed) {
    int32_t count, *ranks = ptc_world_ranks_of(group, &count);
    const size_t bytes = (size_t)count * sizeof *ranks;
    ptc_members *members = create(count, 0);
    memcpy(members->ranks, ranks, bytes);
    MPI_Group_rank(group, &members->own);
    define(call, members, ptc_context_in_turn(seed, ranks, bytes, false));
    free(ranks);
    return members;
}

static ptc_members *read_members(MPI_Comm comm) {
    int is_inter;
    int32_t counts[2] = {0, 0}, *sides[2] = {NULL, NULL};
    ptc_serve_MPI_Comm_test_inter(comm, &is_inter);
    for (int side = 0; side <= (is_inter != 0); side++) {
        MPI_Group group;
        (side == 0 ? ptc_serve_MPI_Comm_group : ptc_serve_MPI_Comm_remote_group)(comm, &group);
        sides[side] = ptc_world_ranks_of(group, &counts[side]);
        MPI_Group_free(&group);
    }
    ptc_members *members = create(counts[0], counts[1]);
    ptc_serve_MPI_Comm_rank(comm, &members->own);
    bool is_within_world = true;
    for (int32_t side = 0, *next = members->ranks; side < 2 && sides[side]; side++) {
        for (int32_t i = 0; i < counts[side]; i++) {
            *next++ = sides[side][i];
            is_within_world &= sides[side][i] != MPI_UNDEFINED;
        }
        free(sides[side]);
    }
    if (!is_within_world) {
        free(members);
    }
    return is_within_world ? members : NULL;
}

ptc_members *ptc_members_adopt(ptc_described_call *call, MPI_Comm comm, int64_t seed) {
    ptc_members *members = read_members(comm);
    if (members) {
        const ptc_numbers all = list_everyone(members);
        const size_t bytes = (size_t)all.count * sizeof *all.items;
        define(call, members,
               seed ? context_of((uint64_t)seed, all.items, bytes)
                    : ptc_context_in_turn(0, all.items, bytes, false));
        free((void *)all.items);
        ptc_members_register(members, comm);
    }
    return members;
}

/* Under another MPI, Fortran may know the world by a handle of its own. */
static bool is_world(MPI_Comm comm) {
    int likeness = MPI_UNEQUAL;
    ptc_serve_MPI_Comm_compare(comm, MPI_COMM_WORLD, &likeness);
    return likeness == MPI_IDENT;
}

ptc_members *ptc_members_find(ptc_described_call *call, MPI_Comm comm) {
    static MPI_Comm other_name_of_world;
    if (comm == MPI_COMM_NULL || !comm) {
        return NULL;
    }
    if (comm == MPI_COMM_WORLD || comm == other_name_of_world) {
        return world;
    }
    ptc_members *members = ptc_handle_map_find(&communicators, comm);
    if (members || comm == MPI_COMM_SELF) {
        return members ? members : ptc_members_adopt(call, comm, 0);
    }
    if (is_world(comm)) {
        other_name_of_world = comm;
        return world;
    }
    ptc_omit(call, " on a communicator that did not come from its world. That takes no time.");
    return NULL;
}

int64_t ptc_members_context_of(MPI_Comm comm) {
    const ptc_members *members = comm ? ptc_handle_map_find(&communicators, comm) : NULL;
    return members ? members->context : 0;
}

ptc_members *ptc_members_withdraw(MPI_Comm comm) {
    ptc_members *members = comm ? ptc_handle_map_find(&communicators, comm) : NULL;
    if (members) {
        ptc_handle_map_remove(&communicators, comm);
    }
    return members;
}

void ptc_members_destroy(ptc_described_call *call, ptc_members *members) {
    if (members) {
        put_group(call, members->context, (ptc_numbers){0});
    }
    if (members && has_two_sides(members)) {
        put_group(call, members->local_context, (ptc_numbers){0});
    }
    free(members);
}

bool ptc_members_address(const ptc_members *members, int peer, ptc_op *op) {
    const bool takes_any = op->kind == PTC_OP_RECEIVE || op->kind == PTC_OP_PROBE;
    const bool is_any = takes_any && peer == MPI_ANY_SOURCE;
    if (!members || (!is_any && (peer < 0 || peer >= members->peers.count))) {
        return false;
    }
    op->context = members->context;
    op->peer = is_any ? PTC_ANY : members->peers.items[peer];
    return true;
}

int ptc_members_peer_of(const ptc_members *members, int32_t world_rank) {
    int peer = members == world ? world_rank : 0;
    while (members->peers.items[peer] != world_rank) {
        peer++;
    }
    return peer;
}

int32_t ptc_plan_collective(const ptc_members *members, ptc_operation operation, int64_t bytes) {
    const ptc_collective_call all = {.operation = operation,
                                     .bytes = bytes,
                                     .item_bytes = operation == PTC_ALLREDUCE ? bytes : 0};
    return ptc_plan_add(
        &(ptc_op){.kind = PTC_OP_COLLECTIVE, .context = members->context, .collective = all}, 0);
}

void ptc_plan_agreement(const ptc_members *members) {
    ptc_plan_collective(members, PTC_ALLREDUCE, PTC_CONTEXT_BYTES);
}
