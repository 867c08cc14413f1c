#include "placement.h"

#include "allocate.h"
#include "emulator.h"
#include "failure.h"
#include "locality.h"
#include "platform_types.h"
#include "random.h"
#include "spelling.h"

#include <stdio.h>

const char *const ptc_placement_names[PTC_PLACEMENT_POLICY_COUNT] = {"rank", "random", "locality"};

ptc_status ptc_placement_parse(const char *name, ptc_placement_policy *policy, ptc_error *error) {
    for (int row = 0; row < PTC_PLACEMENT_POLICY_COUNT; row++) {
        if (!name || ptc_is_spelling_of(name, ptc_placement_names[row])) {
            *policy = (ptc_placement_policy)row;
            return PTC_OK;
        }
    }
    return PTC_FAIL(error, PTC_ERR_INPUT, "unknown placement \"%s\"; use rank, random or locality",
                    name);
}

/* Of the same ranks that `rank` uses, so that the two controls differ only in order. */
static void shuffle(int *node_ranks, int32_t node_count, uint64_t seed) {
    ptc_random random = {seed};
    for (ptc_node node = 0; node < node_count; node++) {
        ptc_node other = ptc_random_below(&random, node + 1);
        node_ranks[node] = node_ranks[other];
        node_ranks[other] = node;
    }
}

static ptc_status reserve_node_ranks(ptc_placement *placement, const ptc_network *machine,
                                     ptc_error *error) {
    free(placement->node_ranks);
    placement->node_ranks = NULL;
    if (placement->policy == PTC_PLACEMENT_RANK) {
        return PTC_OK;
    }
    placement->node_ranks = ptc_allocate(machine->node_count, sizeof(int));
    return placement->node_ranks ? PTC_OK : PTC_FAIL_MEMORY(error);
}

ptc_status ptc_placement_choose(ptc_placement *placement, const ptc_embedding *embedding,
                                ptc_error *error) {
    const ptc_network *machine = embedding->machine;
    if (placement->rank_count < machine->node_count) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "%d ranks cannot play the %d nodes of %s",
                        placement->rank_count, machine->node_count, machine->spec);
    }
    PTC_TRY(reserve_node_ranks(placement, machine, error));
    if (placement->policy == PTC_PLACEMENT_LOCALITY) {
        return ptc_locality_assign(embedding, placement->locations, placement->rank_count,
                                   placement->node_ranks, error);
    }
    if (placement->policy == PTC_PLACEMENT_RANDOM) {
        shuffle(placement->node_ranks, machine->node_count, placement->seed);
    }
    return PTC_OK;
}

/* A host is what MPI lets share memory. Names would not do: containers may all have the same. */
static void locate_self(MPI_Comm comm, int rank, ptc_location *location) {
    MPI_Comm host;
    char name[MPI_MAX_PROCESSOR_NAME];
    int length;
    ptc_location_of_process(location);
    MPI_Get_processor_name(name, &length);
    snprintf(location->host_name, sizeof location->host_name, "%.*s", PTC_HOST_NAME_CAPACITY - 1,
             name);
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Allreduce(&rank, &location->part[PTC_LEVEL_HOST], 1, MPI_INT, MPI_MIN, host);
    MPI_Comm_free(&host);
}

static ptc_status place(MPI_Comm comm, const ptc_embedding *embedding, ptc_placement *placement,
                        ptc_error *error) {
    int rank;
    ptc_location own;
    MPI_Comm_rank(comm, &rank);
    locate_self(comm, rank, &own);
    ptc_status status = reserve_node_ranks(placement, embedding->machine, error);
    if (rank == 0 && !(placement->locations = ptc_allocate(placement->rank_count, sizeof own))) {
        status = PTC_FAIL_MEMORY(error);
    }
    PTC_TRY(ptc_agree(comm, status, error));
    MPI_Gather(&own, sizeof own, MPI_BYTE, placement->locations, sizeof own, MPI_BYTE, 0, comm);
    status = rank == 0 ? ptc_placement_choose(placement, embedding, error) : PTC_OK;
    PTC_TRY(ptc_agree(comm, status, error));
    if (placement->node_ranks) {
        MPI_Bcast(placement->node_ranks, embedding->machine->node_count, MPI_INT, 0, comm);
    }
    return PTC_OK;
}

ptc_status ptc_placement_create(MPI_Comm comm, const ptc_embedding *embedding,
                                ptc_placement_policy policy, uint64_t seed,
                                ptc_placement *placement, ptc_error *error) {
    uint64_t choice[] = {policy, seed};
    MPI_Bcast(choice, PTC_LENGTH(choice), MPI_UINT64_T, 0, comm);
    *placement = (ptc_placement){.policy = (ptc_placement_policy)choice[0], .seed = choice[1]};
    MPI_Comm_size(comm, &placement->rank_count);
    PTC_TRY(ptc_check_rank_count(comm, embedding->machine, 0, error));
    if (PTC_IS_SIMULATED && placement->policy != PTC_PLACEMENT_RANK) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "the placement %s needs real hosts: in simulation each node is a host of "
                        "its own, so leave out --placement",
                        ptc_placement_names[placement->policy]);
    }
    return PTC_IS_SIMULATED ? PTC_OK : place(comm, embedding, placement, error);
}

void ptc_placement_release(ptc_placement *placement) {
    free(placement->node_ranks);
    free(placement->locations);
    *placement = (ptc_placement){0};
}

ptc_link_class ptc_placement_class(const ptc_placement *placement, ptc_node from, ptc_node to) {
    if (!placement->locations) {
        return PTC_LINK_BETWEEN_HOSTS;
    }
    return ptc_location_class(&placement->locations[ptc_placement_rank(placement, from)],
                              &placement->locations[ptc_placement_rank(placement, to)]);
}
