#include "point_to_point.h"

#include "failure.h"
#include "graph/rounds.h"
#include "routing/routes.h"

enum { TAG = 0, MOST_ROUND_TRIPS = 100, MOST_CROWDED_ROUND_TRIPS = 10, SAMPLE_BYTES = 4 << 20 };

/* `partners` may be NULL, to count them. */
static int32_t list_partners(const ptc_trial *trial, int32_t round, ptc_vertex *partners) {
    const ptc_network *guest = trial->session->embedding->guest;
    if (ptc_benchmark_is_halo(trial->subject->benchmark)) {
        if (partners) {
            ptc_neighbours_by_round(guest, trial->self, partners);
        }
        return guest->first_arc[trial->self + 1] - guest->first_arc[trial->self];
    }
    int32_t count = 0;
    for (ptc_arc arc = guest->first_arc[trial->self]; arc < guest->first_arc[trial->self + 1];
         arc++) {
        if (guest->link_round[guest->arc_link[arc]] == round) {
            if (partners) {
                partners[count] = guest->arc_head[arc];
            }
            count++;
        }
    }
    return count;
}

void ptc_point_to_point_find_partners(ptc_trial *trial, int32_t part) {
    const ptc_case *subject = trial->subject;
    if (!ptc_benchmark_is_pingpong(subject->benchmark)) {
        trial->partner_count = list_partners(trial, part, trial->buffers->partners);
    } else {
        trial->buffers->partners[0] = trial->self == subject->from ? subject->to : subject->from;
    }
}

/* Enough for a sample to be long beside the clock's step, and no more. */
static int64_t choose_round_trips(const ptc_session *session, int64_t bytes) {
    if (session->options->round_trips != PTC_AUTOMATIC) {
        return session->options->round_trips;
    }
    const int64_t most = !ptc_bench_is_on_wall_clock(session->options) ? 1
                         : session->oversubscribed                     ? MOST_CROWDED_ROUND_TRIPS
                                                                       : MOST_ROUND_TRIPS;
    const int64_t enough = 1 + SAMPLE_BYTES / (bytes + 1);
    return enough < most ? enough : most;
}

/* Its links carry nothing else, so its time on the virtual clock is the sum of theirs. */
static double time_on_idle_links_s(const ptc_trial *trial, ptc_route path) {
    const ptc_network *machine = trial->session->embedding->machine;
    const ptc_link_figures *figures = &trial->session->options->settings.figures;
    double sum_us = 0;
    for (int32_t hop = 0; hop < path.hops; hop++) {
        const ptc_arc arc = ptc_network_arc(machine, path.nodes[hop], path.nodes[hop + 1]);
        sum_us +=
            figures->latency_us + (double)trial->subject->bytes /
                                      ptc_link_bytes_us(figures, machine, machine->arc_link[arc]);
    }
    return sum_us / 1e6;
}

static ptc_status find_way(const ptc_trial *trial, ptc_vertex from, ptc_vertex to, ptc_way *way,
                           ptc_error *error) {
    const ptc_session *session = trial->session;
    *way = (ptc_way){
        .previous = trial->self == to ? ptc_session_rank_of(session, from) : MPI_PROC_NULL,
        .next = trial->self == from ? ptc_session_rank_of(session, to) : MPI_PROC_NULL};
    if (trial->variant == PTC_VARIANT_MPI) {
        return PTC_OK;
    }
    ptc_route path;
    PTC_TRY(ptc_embedding_route_between(session->embedding, from, to, &path, error));
    const bool is_virtual = session->options->settings.clock == PTC_CLOCK_VIRTUAL;
    way->virtual_s = is_virtual ? time_on_idle_links_s(trial, path) : 0;
    for (int32_t hop = 0; hop < path.hops && !is_virtual; hop++) {
        if (path.nodes[hop] == session->node) {
            way->next = ptc_placement_rank(&session->placement, path.nodes[hop + 1]);
        }
        if (path.nodes[hop + 1] == session->node) {
            way->previous = ptc_placement_rank(&session->placement, path.nodes[hop]);
        }
    }
    ptc_route_release(&path);
    return PTC_OK;
}

static ptc_status begin_pingpong(ptc_trial *trial, ptc_error *error) {
    const ptc_case *subject = trial->subject;
    if (trial->variant == PTC_VARIANT_NATIVE) {
        trial->self = ptc_runtime_vertex(trial->runtime);
    }
    trial->partner_count = trial->self == subject->from || trial->self == subject->to;
    trial->round_trips = choose_round_trips(trial->session, subject->bytes);
    if (!ptc_variants[trial->variant].bare) {
        return PTC_OK;
    }
    PTC_TRY(find_way(trial, subject->from, subject->to, &trial->there, error));
    return find_way(trial, subject->to, subject->from, &trial->back, error);
}

ptc_status ptc_point_to_point_begin(ptc_trial *trial, ptc_error *error) {
    if (ptc_benchmark_is_pingpong(trial->subject->benchmark)) {
        return begin_pingpong(trial, error);
    }
    const int32_t rounds = ptc_case_part_count(trial->subject, trial->session->embedding->guest);
    for (int32_t round = 0; round < rounds && trial->self != PTC_NONE; round++) {
        const int32_t count = list_partners(trial, round, NULL);
        trial->partner_count = count > trial->partner_count ? count : trial->partner_count;
    }
    return PTC_OK;
}

void ptc_swap_fill(const ptc_trial *trial) {
    const ptc_buffers *buffers = trial->buffers;
    const int64_t bytes = trial->count;
    for (int32_t i = 0; i < trial->partner_count; i++) {
        ptc_workload_message(buffers->input + i * bytes, bytes, trial->workload.seed, trial->self,
                             buffers->partners[i]);
        ptc_workload_message(buffers->expected + i * bytes, bytes, trial->workload.seed,
                             buffers->partners[i], trial->self);
    }
}

ptc_status ptc_swap_run(ptc_trial *trial) {
    const ptc_buffers *buffers = trial->buffers;
    const int64_t bytes = trial->count;
    for (int32_t i = 0; i < trial->partner_count; i++) {
        PTC_TRY(ptc_iexchange(trial->runtime, buffers->input + i * bytes,
                              buffers->output + i * bytes, bytes, MPI_BYTE, buffers->partners[i],
                              TAG, &buffers->requests[i]));
    }
    for (int32_t i = 0; i < trial->partner_count; i++) {
        PTC_TRY(ptc_wait(trial->runtime, &buffers->requests[i], NULL));
    }
    return PTC_OK;
}

void ptc_swap_run_bare(ptc_trial *trial) {
    const ptc_buffers *buffers = trial->buffers;
    const int64_t bytes = trial->count;
    MPI_Comm comm = trial->session->vertex_comm;
    MPI_Request *request = buffers->mpi_requests;
    for (int32_t i = 0; i < trial->partner_count; i++) {
        const ptc_vertex partner = buffers->partners[i];
        MPI_Irecv(buffers->output + i * bytes, (int)bytes, MPI_BYTE, partner, TAG, comm, request++);
        MPI_Isend(buffers->input + i * bytes, (int)bytes, MPI_BYTE, partner, TAG, comm, request++);
    }
    MPI_Waitall(2 * trial->partner_count, buffers->mpi_requests, MPI_STATUSES_IGNORE);
}

/* On the wall clock, ranks leave the start line at different times. So an untimed round trip,
 * number -1, first makes sure that every rank on the way is ready. */
static int64_t first_trip(const ptc_trial *trial) {
    return ptc_bench_is_on_wall_clock(trial->session->options) ? -1 : 0;
}

static void start_clock_before(ptc_trial *trial, int64_t trip) {
    if (trip == 0) {
        trial->start_s = ptc_trial_clock_s(trial);
    }
}

ptc_status ptc_pingpong_run(ptc_trial *trial) {
    const ptc_buffers *buffers = trial->buffers;
    const ptc_vertex partner = buffers->partners[0];
    const bool serves = trial->self == trial->subject->from;
    for (int64_t trip = first_trip(trial); trip < trial->round_trips && trial->partner_count;
         trip++) {
        start_clock_before(trial, trip);
        if (serves) {
            PTC_TRY(ptc_send(trial->runtime, buffers->input, trial->count, MPI_BYTE, partner, TAG));
        }
        PTC_TRY(
            ptc_recv(trial->runtime, buffers->output, trial->count, MPI_BYTE, partner, TAG, NULL));
        if (!serves) {
            PTC_TRY(ptc_send(trial->runtime, buffers->input, trial->count, MPI_BYTE, partner, TAG));
        }
    }
    return PTC_OK;
}

static void pass_on(ptc_trial *trial, ptc_way way) {
    const int bytes = (int)trial->count;
    const char *message = trial->buffers->input;
    MPI_Comm comm = trial->session->comm;
    if (way.previous != MPI_PROC_NULL) {
        MPI_Recv(trial->buffers->output, bytes, MPI_BYTE, way.previous, TAG, comm,
                 MPI_STATUS_IGNORE);
        message = trial->buffers->output;
    }
    if (way.next != MPI_PROC_NULL) {
        MPI_Send(message, bytes, MPI_BYTE, way.next, TAG, comm);
    }
    trial->bare_s += way.virtual_s;
}

void ptc_pingpong_run_bare(ptc_trial *trial) {
    for (int64_t trip = first_trip(trial); trip < trial->round_trips; trip++) {
        start_clock_before(trial, trip);
        pass_on(trial, trial->there);
        pass_on(trial, trial->back);
    }
}
