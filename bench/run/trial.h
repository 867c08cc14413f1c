/* One variant of one case on this rank: its arguments, one timed run, and the check of it. */
#ifndef PTC_TRIAL_H
#define PTC_TRIAL_H

#include "session.h"
#include "system/clock.h"

/* The variants of a case share these, so that none has warmer or better placed memory. */
typedef struct ptc_buffers {
    char *input, *output, *expected;
    ptc_vertex *partners; /* room for those of any round */
    ptc_request **requests;
    MPI_Request *mpi_requests;
} ptc_buffers;

/* The ranks before and after this one on a message's way; MPI_PROC_NULL where there is none. */
typedef struct ptc_way {
    int previous, next;
    double virtual_s; /* that the whole way takes */
} ptc_way;

typedef struct ptc_trial {
    const ptc_session *session;
    const ptc_case *subject;
    ptc_variant variant;
    ptc_runtime *runtime;
    ptc_group *group;
    ptc_vertex self; /* in a `native` ping-pong, which the fit makes, the ends are nodes */

    ptc_buffers *buffers;
    int64_t input_bytes, output_bytes;
    int64_t count; /* of a block */
    MPI_Datatype datatype;
    ptc_workload workload;

    ptc_call call;
    ptc_call_report report;

    int32_t partner_count; /* in the present round of an exchange, or of a ping-pong */
    int64_t round_trips;
    ptc_way there, back; /* of a bare ping-pong */

    double bare_s;  /* the virtual time of a bare ping-pong, of which the engine knows nothing */
    double start_s; /* a run may move it past a lead-in */
    int64_t wrong;  /* results that failed their check */
} ptc_trial;

/* These send nothing. Release the buffers even after a failure. The trial must stay where it is. */
ptc_status ptc_trial_begin(ptc_trial *trial, const ptc_session *session, const ptc_case *subject,
                           ptc_variant variant, ptc_buffers *buffers, ptc_error *error);
void ptc_buffers_release(ptc_buffers *buffers);

/* Collective. Fills the buffers from `seed`, waits at the start line, runs, drains and checks.
 * Returns this rank's time, or 0 if it only relays. `part` is the round of an exchange. */
double ptc_trial_run(ptc_trial *trial, int32_t part, uint64_t seed);

/* Virtual time needs no start line: the drain that ends an iteration levels the ranks' clocks. */
static inline double ptc_trial_clock_s(const ptc_trial *trial) {
    if (trial->session->options->settings.clock != PTC_CLOCK_VIRTUAL) {
        return ptc_wall_s();
    }
    return ptc_variants[trial->variant].bare ? trial->bare_s : ptc_time(trial->runtime);
}

/* Ends the job unless `status`, from a call on the trial's runtime, is PTC_OK. */
void ptc_trial_require(const ptc_trial *trial, ptc_status status);

/* An exchange has one for each round, and anything else one. */
int32_t ptc_case_part_count(const ptc_case *subject, const ptc_network *guest);

#endif
