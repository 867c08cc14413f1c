/* What all the cases of one run share: the embedding, this rank's place in it, and the runtimes. */
#ifndef PTC_SESSION_H
#define PTC_SESSION_H

#include "plan/plan.h"
#include "progress.h"
#include "start_line.h"

enum { PTC_MODE_COUNT = PTC_MODE_NODES + 1 };

/* This vertex's share of --keys. */
typedef struct ptc_key_block {
    char *block;
    int64_t count;
    uint64_t sorted_digest; /* of the block that it must end with */
} ptc_key_block;

typedef struct ptc_session {
    const ptc_bench_options *options;
    MPI_Comm comm;
    int rank, ranks;
    bool oversubscribed;

    ptc_embedding *embedding;
    ptc_placement placement;
    ptc_node node;     /* PTC_NONE on a surplus rank */
    ptc_vertex vertex; /* or PTC_NONE */

    ptc_runtime *runtimes[PTC_MODE_COUNT]; /* each made when it is first needed */
    MPI_Comm vertex_comm;                  /* in order of vertex; likewise */
    bool has_vertex_comm;
    ptc_start_line start_line;

    ptc_key_block keys;

    /* Rank 0 shows these. */
    ptc_progress_bar progress;
    size_t cases_done, case_count;
} ptc_session;

/* Whether every node has a rank. The virtual clock needs only those that hold vertices. */
static inline bool ptc_session_has_relays(const ptc_session *session) {
    return session->ranks >= session->embedding->machine->node_count;
}

/* Every other function here is collective, and all ranks get the same status. */
void ptc_session_open(ptc_session *session, const ptc_bench_options *options, MPI_Comm comm);
/* Builds the embedding and gives each rank its node. */
ptc_status ptc_session_embed(ptc_session *session, const struct ptc_task_list *tasks,
                             ptc_error *error);
void ptc_session_close(ptc_session *session);

/* Makes whatever the variants of a case need. */
ptc_status ptc_session_prepare(ptc_session *session, const ptc_case *subject, ptc_error *error);
/* A further runtime with the run's settings, which the caller destroys. */
ptc_status ptc_session_attach(const ptc_session *session, ptc_mode mode, bool trace,
                              ptc_runtime **runtime, ptc_error *error);

/* As ptc_agree. Rank 0 may have had long work, so only its own watchdog counts this wait. */
ptc_status ptc_session_agree(const ptc_session *session, ptc_status status, ptc_error *error);

static inline int ptc_session_rank_of(const ptc_session *session, ptc_vertex vertex) {
    return ptc_placement_rank(&session->placement, session->embedding->node_of[vertex]);
}

#endif
