#include "settings.h"

#include "state/core.h"

#include <math.h>
#include <stdlib.h>

static bool is_amount(double value) {
    return value >= 0 && value < INFINITY;
}

ptc_status ptc_figures_check(ptc_link_figures figures, ptc_error *error) {
    if (!is_amount(figures.latency_us) || !is_amount(figures.overhead_us) ||
        !is_amount(figures.bandwidth_bytes_us) || figures.bandwidth_bytes_us == 0) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "links with a latency of %g us, a bandwidth of %g bytes/us and an overhead "
                        "of %g us are out of range: the bandwidth must be positive, and the others "
                        "0 or more",
                        figures.latency_us, figures.bandwidth_bytes_us, figures.overhead_us);
    }
    return PTC_OK;
}

static ptc_status check(const ptc_settings *settings, ptc_error *error) {
    if (settings->chunk_bytes < 0 || settings->chunk_bytes > PTC_MAX_CHUNK_BYTES) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "a chunk of %lld bytes is out of range: give at most 1 GiB, or 0 to choose",
                        (long long)settings->chunk_bytes);
    }
    if (!(settings->timeout_s >= 0)) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "a timeout of %g s is out of range: give a positive time, or 0 for none",
                        settings->timeout_s);
    }
    if (!is_amount(settings->compute)) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "a compute factor of %g is out of range: give 0 or more",
                        settings->compute);
    }
    if (settings->clock == PTC_CLOCK_SIMULATED && !PTC_IS_SIMULATED) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "the simulated clock needs SimGrid: build the program with ptcube cc and "
                        "start it with ptcube run --simulate, or use the virtual clock");
    }
    return ptc_figures_check(settings->figures, error);
}

/* The choices of chunk size and algorithm rest on these. On the wall clock a hop costs a rendezvous
 * between two running ranks, or a turn of the scheduler between ranks that share a core. */
static ptc_link_figures typical_figures(const ptc_runtime *runtime) {
    ptc_link_figures figures = PTC_LINK_FIGURES_DEFAULT;
    if (runtime->settings.clock == PTC_CLOCK_WALL) {
        figures.latency_us = runtime->oversubscribed ? 100 : 4;
    }
    return figures;
}

/* `node_ranks` gets the rank that plays each node. */
static ptc_status give_out_nodes(ptc_runtime *runtime, const int *given, int *node_ranks) {
    const ptc_embedding *embedding = runtime->embedding;
    const ptc_settings *settings = &runtime->settings;
    const int32_t vertices =
        settings->described ? settings->described->ranks : embedding->guest->node_count;
    const bool needs_relays =
        !ptc_settings_use_engine(settings) || settings->mode == PTC_MODE_NODES;
    PTC_TRY(ptc_check_rank_count(runtime->comm, embedding->machine, needs_relays ? 0 : vertices,
                                 &runtime->error));
    int ranks;
    MPI_Comm_size(runtime->comm, &ranks);
    for (ptc_node node = 0; node < embedding->machine->node_count; node++) {
        const ptc_vertex vertex = embedding->occupant[node];
        node_ranks[node] = given                                     ? given[node]
                           : ranks >= embedding->machine->node_count ? node
                           : vertex < vertices                       ? vertex
                                                                     : PTC_NONE;
    }
    return PTC_OK;
}

ptc_status ptc_settings_adopt(ptc_runtime *runtime, const ptc_settings *given) {
    ptc_settings *settings = &runtime->settings;
    int *node_ranks = calloc((size_t)runtime->embedding->machine->node_count, sizeof *node_ranks);
    if (!node_ranks) {
        return PTC_FAIL_MEMORY(&runtime->error);
    }
    *settings = *given;
    settings->node_ranks = node_ranks;
    settings->clock = PTC_IS_SIMULATED ? PTC_CLOCK_SIMULATED : given->clock;
    PTC_TRY(give_out_nodes(runtime, given->node_ranks, node_ranks));
    if (settings->figures.bandwidth_bytes_us == 0) {
        settings->figures = typical_figures(runtime);
    }
    PTC_TRY(check(settings, &runtime->error));

    if (runtime->embedding->machine->per_node > 1 && ptc_settings_use_engine(settings)) {
        return PTC_FAIL(&runtime->error, PTC_ERR_INPUT,
                        "a live rank has a node to itself, so this run cannot follow --per-node; "
                        "use ptcube predict or ptcube cost");
    }
    if (!ptc_settings_use_engine(settings)) {
        PTC_TRY(ptc_figures_check_without_engine(&settings->figures, runtime->embedding->machine,
                                                 &runtime->error));
    }
    if (runtime->settings.clock == PTC_CLOCK_WALL) {
        settings->compute = 0;
    }
    if (PTC_IS_SIMULATED) {
        settings->timeout_s = 0; /* SimGrid's time is not the host's */
    }
    return PTC_OK;
}

ptc_status ptc_settings_compare(MPI_Comm comm, const ptc_settings *own, ptc_error *error) {
    ptc_settings first = *own;
    MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, comm);
    const struct {
        const char *name;
        bool same;
    } rows[] = {{"variant", own->mode == first.mode},
                {"clock", own->clock == first.clock},
                {"switching", own->store_and_forward == first.store_and_forward},
                {"chunk", own->chunk_bytes == first.chunk_bytes},
                {"latency", own->figures.latency_us == first.figures.latency_us},
                {"bandwidth", own->figures.bandwidth_bytes_us == first.figures.bandwidth_bytes_us},
                {"overhead", own->figures.overhead_us == first.figures.overhead_us},
                {"compute factor", own->compute == first.compute},
                {"timeout", own->timeout_s == first.timeout_s}};
    int rank;
    MPI_Comm_rank(comm, &rank);
    for (size_t row = 0; row < PTC_LENGTH(rows) && rank > 0; row++) {
        if (!rows[row].same) {
            return PTC_FAIL(error, PTC_ERR_INPUT,
                            "rank %d and rank 0 disagree about the %s; give every rank the same "
                            "settings",
                            rank, rows[row].name);
        }
    }
    return PTC_OK;
}
