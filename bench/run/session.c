#include "session.h"

#include "allocate.h"
#include "failure.h"
#include "hosts/host.h"
#include "mpi_selector.h"
#include "watchdog.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const OTHER_RANKS = "the other ranks, between two cases";

/* Open MPI yields in its own waits only if mpirun counted too few slots, which misses a cpuset or
 * a generous host file. Standard MPI has no call for this. Without it, 8 ranks on 2 cores with a
 * slot each take 80 times as long for a routed allreduce, and 400 times for MPI's own. */
static void make_mpi_yield(void) {
    bool (*set_yield)(bool);
    *(void **)&set_yield = dlsym(RTLD_DEFAULT, "opal_progress_set_yield_when_idle");
    if (set_yield) {
        set_yield(true);
    }
}

/* Rank r holds vertex r. */
static ptc_status place_vertices_alone(ptc_session *session, ptc_error *error) {
    const ptc_embedding *embedding = session->embedding;
    int *node_ranks = ptc_allocate(embedding->machine->node_count, sizeof *node_ranks);
    for (ptc_node node = 0; node_ranks && node < embedding->machine->node_count; node++) {
        node_ranks[node] = embedding->occupant[node];
    }
    session->placement.node_ranks = node_ranks;
    return node_ranks ? PTC_OK : PTC_FAIL_MEMORY(error);
}

static void find_own_place(ptc_session *session) {
    for (ptc_node node = 0; node < session->embedding->machine->node_count; node++) {
        if (ptc_placement_rank(&session->placement, node) == session->rank) {
            session->node = node;
            session->vertex = session->embedding->occupant[node];
        }
    }
}

static ptc_status start_watchdog(const ptc_session *session, ptc_error *error) {
    char name[64];
    if (session->node == PTC_NONE) {
        snprintf(name, sizeof name, "the idle rank %d", session->rank);
    } else {
        snprintf(name, sizeof name, "node %d (rank %d)", session->node, session->rank);
    }
    /* SimGrid finds deadlocks itself. */
    const double timeout_s = PTC_IS_SIMULATED ? 0 : session->options->settings.timeout_s;
    return session->rank == 0 || timeout_s > 0 ? ptc_watchdog_start(name, timeout_s, error)
                                               : PTC_OK;
}

void ptc_session_open(ptc_session *session, const ptc_bench_options *options, MPI_Comm comm) {
    *session = (ptc_session){.options = options,
                             .comm = comm,
                             .node = PTC_NONE,
                             .vertex = PTC_NONE,
                             .vertex_comm = MPI_COMM_NULL,
                             .oversubscribed = ptc_host_oversubscribed(comm)};
    MPI_Comm_rank(comm, &session->rank);
    MPI_Comm_size(comm, &session->ranks);
    if (session->oversubscribed) {
        make_mpi_yield();
    }
    ptc_start_line_open(&session->start_line, comm);
}

ptc_status ptc_session_embed(ptc_session *session, const struct ptc_task_list *tasks,
                             ptc_error *error) {
    const ptc_bench_options *options = session->options;
    MPI_Comm comm = session->comm;
    ptc_tuning tuning = options->tuning;
    ptc_embedding_request request = options->request;
    request.tuning = &tuning;
    tuning.tasks = tasks;
    ptc_progress_bar_follow_tuning(&session->progress, &tuning);
    PTC_TRY(ptc_embedding_share(comm, &request, PTC_ALL_VERTICES, &session->embedding, error));
    PTC_TRY(ptc_session_has_relays(session)
                ? ptc_placement_create(comm, session->embedding, options->placement, tuning.seed,
                                       &session->placement, error)
                : ptc_session_agree(session, place_vertices_alone(session, error), error));
    find_own_place(session);
    session->progress = ptc_progress_bar_start("timing");
    return ptc_session_agree(session, start_watchdog(session, error), error);
}

void ptc_session_close(ptc_session *session) {
    for (int mode = 0; mode < PTC_MODE_COUNT; mode++) {
        ptc_watchdog_expect("the other ranks to end");
        ptc_runtime_destroy(session->runtimes[mode]);
    }
    if (session->vertex_comm != MPI_COMM_NULL) {
        MPI_Comm_free(&session->vertex_comm);
    }
    ptc_start_line_close(&session->start_line);
    ptc_placement_release(&session->placement);
    ptc_embedding_unshare(session->comm, session->embedding);
    free(session->keys.block);
    ptc_watchdog_stop();
}

ptc_status ptc_session_attach(const ptc_session *session, ptc_mode mode, bool trace,
                              ptc_runtime **runtime, ptc_error *error) {
    ptc_settings settings = session->options->settings;
    settings.mode = mode;
    settings.trace = trace;
    settings.node_ranks = session->placement.node_ranks;
    return ptc_runtime_attach(session->comm, session->embedding, &settings, runtime, error);
}

ptc_status ptc_session_prepare(ptc_session *session, const ptc_case *subject, ptc_error *error) {
    for (ptc_variant variant = 0; variant < PTC_VARIANT_COUNT; variant++) {
        const ptc_mode mode = ptc_benchmark_mode(subject->benchmark, variant);
        if ((subject->variants & PTC_ONLY(variant)) && !session->runtimes[mode]) {
            PTC_TRY(ptc_session_attach(session, mode, false, &session->runtimes[mode], error));
        }
    }
    if ((subject->variants & PTC_ONLY(PTC_VARIANT_MPI)) && !session->has_vertex_comm) {
        MPI_Comm_split(session->comm, session->vertex == PTC_NONE ? MPI_UNDEFINED : 0,
                       session->vertex, &session->vertex_comm);
        ptc_mpi_selector_prepare(session->vertex_comm);
        session->has_vertex_comm = true;
    }
    return PTC_OK;
}

ptc_status ptc_session_agree(const ptc_session *session, ptc_status status, ptc_error *error) {
    ptc_watchdog_expect(session->rank == 0 ? OTHER_RANKS : NULL);
    status = ptc_agree(session->comm, status, error);
    ptc_watchdog_expect(OTHER_RANKS);
    return status;
}
