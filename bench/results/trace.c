#include "trace.h"

#include "allocate.h"
#include "failure.h"
#include "files.h"
#include "messages.h"
#include "run/trial.h"
#include "run/watchdog.h"

#include <inttypes.h>
#include <math.h>

enum { TAG_CLOCK = 2, TAG_RECORDS, CLOCK_PROBES = 8 };

/* So that times rounded to nanoseconds do not overlap either. */
static const double THREAD_GAP_S = 2e-9;

typedef struct trace_thread {
    ptc_node from, to;
    double free_from_s;
} trace_thread;

typedef struct tracer {
    ptc_session *session;
    ptc_runtime *runtime;
    /* The rest is rank 0's. */
    FILE *stream;
    ptc_hop_record *received; /* room for any rank's */
    trace_thread *threads;    /* of the rank being written; room for one a record */
    int32_t thread_count;
    double origin_s;
    double clock_error_s; /* the most by which a rank's times may be shifted */
    int64_t dropped;
} tracer;

/* How far another rank's clock is ahead of rank 0's, from the quickest of a few round trips. */
static double probe_clock(tracer *work, int rank) {
    double best_s = INFINITY, offset_s = 0;
    for (int probe = 0; probe < CLOCK_PROBES; probe++) {
        double theirs_s = 0;
        const double sent_s = ptc_wall_s();
        MPI_Sendrecv(NULL, 0, MPI_BYTE, rank, TAG_CLOCK, &theirs_s, 1, MPI_DOUBLE, rank, TAG_CLOCK,
                     work->session->comm, MPI_STATUS_IGNORE);
        const double trip_s = ptc_wall_s() - sent_s;
        if (trip_s < best_s) {
            best_s = trip_s;
            offset_s = theirs_s - (sent_s + trip_s / 2);
        }
    }
    work->clock_error_s = fmax(work->clock_error_s, best_s / 2);
    return offset_s;
}

static void answer_probes(MPI_Comm comm) {
    for (int probe = 0; probe < CLOCK_PROBES; probe++) {
        MPI_Recv(NULL, 0, MPI_BYTE, 0, TAG_CLOCK, comm, MPI_STATUS_IGNORE);
        const double now_s = ptc_wall_s();
        MPI_Send(&now_s, 1, MPI_DOUBLE, 0, TAG_CLOCK, comm);
    }
}

static void write_node_names(const tracer *work) {
    const ptc_network *machine = work->session->embedding->machine;
    fputs("{\"format_version\": 1, \"displayTimeUnit\": \"ns\", \"traceEvents\": [", work->stream);
    for (ptc_node node = 0; node < machine->node_count; node++) {
        json_t *name = json_sprintf("node %s", ptc_network_node_name(machine, node).text);
        fprintf(work->stream,
                "%s\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":",
                node > 0 ? "," : "", node);
        json_dumpf(name ? name : json_null(), work->stream, JSON_ENCODE_ANY);
        fputs("}}", work->stream);
        json_decref(name);
    }
}

/* Viewers drop an event that overlaps another of its thread, so a link has as many threads as it
 * has messages under way. Returns the first that is free. */
static int64_t take_thread(tracer *work, const ptc_hop_record *hop) {
    const int32_t node_count = work->session->embedding->machine->node_count;
    int64_t thread = hop->to;
    trace_thread *at = work->threads;
    for (; at < work->threads + work->thread_count; at++) {
        const bool same_link = at->from == hop->from && at->to == hop->to;
        if (same_link && at->free_from_s <= hop->start_s) {
            break;
        }
        thread += same_link ? node_count : 0;
    }
    if (at == work->threads + work->thread_count) {
        work->thread_count++;
        fprintf(work->stream,
                ",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%d,\"tid\":%" PRId64
                ",\"args\":{\"name\":\"to node %d\"}}",
                hop->from, thread, hop->to);
    }
    *at = (trace_thread){hop->from, hop->to, hop->end_s + THREAD_GAP_S};
    return thread;
}

static void write_hop(tracer *work, const ptc_case *subject, const ptc_hop_record *hop,
                      double offset_s) {
    const int64_t thread = take_thread(work, hop);
    fprintf(work->stream,
            ",\n{\"ph\":\"X\",\"name\":\"%d to %d\",\"cat\":\"%s\",\"pid\":%d,\"tid\":%" PRId64
            ",\"ts\":%.3f,\"dur\":%.3f,\"args\":{\"to\":%d,\"source\":%d,\"target\":%d,"
            "\"bytes\":%" PRId64 ",\"size\":%" PRId64 "}}",
            hop->source, hop->target, subject->benchmark->name, hop->from, thread,
            (hop->start_s - offset_s - work->origin_s) * 1e6, (hop->end_s - hop->start_s) * 1e6,
            hop->to, hop->source, hop->target, hop->bytes, subject->bytes);
}

/* One node at a time, so that rank 0 never holds more than one rank's records. */
static void write_hops(tracer *work, const ptc_case *subject, const ptc_hop_record *own,
                       int own_count) {
    const ptc_session *session = work->session;
    for (ptc_node node = 0; node < session->embedding->machine->node_count; node++) {
        const int rank = ptc_placement_rank(&session->placement, node);
        if (rank == PTC_NONE) {
            continue;
        }
        const ptc_hop_record *hops = own;
        int count = own_count;
        double offset_s = 0;
        ptc_watchdog_expect("a rank's trace");
        if (rank != 0) {
            MPI_Status status;
            offset_s = ptc_bench_is_on_wall_clock(session->options) ? probe_clock(work, rank) : 0;
            MPI_Recv(work->received, PTC_MAX_HOP_RECORDS * sizeof *hops, MPI_BYTE, rank,
                     TAG_RECORDS, session->comm, &status);
            MPI_Get_count(&status, MPI_BYTE, &count);
            count /= (int)sizeof *hops;
            hops = work->received;
        }
        ptc_watchdog_expect(NULL);
        work->thread_count = 0;
        for (int i = 0; i < count; i++) {
            write_hop(work, subject, &hops[i], offset_s);
        }
    }
}

/* Those from number `first` on. */
static void collect_hops(tracer *work, const ptc_case *subject, int64_t first) {
    const ptc_session *session = work->session;
    int64_t end = 0, dropped = 0;
    const ptc_hop_record *hops = ptc_runtime_trace(work->runtime, &end, &dropped) + first;
    MPI_Reduce(&dropped, &work->dropped, 1, MPI_INT64_T, MPI_SUM, 0, session->comm);
    ptc_watchdog_expect(NULL);
    if (session->rank == 0) {
        write_hops(work, subject, hops, (int)(end - first));
    } else if (session->node != PTC_NONE) {
        if (ptc_bench_is_on_wall_clock(session->options)) {
            answer_probes(session->comm);
        }
        MPI_Send(hops, (int)((size_t)(end - first) * sizeof *hops), MPI_BYTE, 0, TAG_RECORDS,
                 session->comm);
    }
}

static ptc_status trace_case(tracer *work, const ptc_case *subject, ptc_error *error) {
    ptc_session *session = work->session;
    ptc_buffers buffers = {0};
    ptc_trial trial;
    ptc_status status =
        ptc_trial_begin(&trial, session, subject, PTC_VARIANT_ROUTED, &buffers, error);
    status = ptc_session_agree(session, status, error);
    if (status == PTC_OK) {
        int64_t first = 0, dropped = 0;
        ptc_runtime_trace(work->runtime, &first, &dropped);
        trial.runtime = work->runtime;
        trial.group = trial.group ? ptc_runtime_group(work->runtime) : NULL;
        trial.round_trips = 1;
        for (int32_t part = 0; part < ptc_case_part_count(subject, session->embedding->guest);
             part++) {
            ptc_trial_run(&trial, part, 0);
        }
        collect_hops(work, subject, first);
        status = trial.wrong ? PTC_FAIL(error, PTC_ERR_SYSTEM, "the traced %s gave a wrong result",
                                        subject->benchmark->name)
                             : PTC_OK;
        status = ptc_session_agree(session, status, error);
    }
    ptc_buffers_release(&buffers);
    return status;
}

static ptc_status begin_file(tracer *work, ptc_file_writer *file, ptc_error *error) {
    work->received = ptc_allocate(PTC_MAX_HOP_RECORDS, sizeof *work->received);
    work->threads = ptc_allocate(PTC_MAX_HOP_RECORDS, sizeof *work->threads);
    if (!work->received || !work->threads) {
        return PTC_FAIL_MEMORY(error);
    }
    ptc_watchdog_expect(NULL);
    PTC_TRY(ptc_file_create(work->session->options->trace_path, file, error));
    work->stream = file->stream;
    work->origin_s = work->session->options->settings.clock == PTC_CLOCK_VIRTUAL ? 0 : ptc_wall_s();
    write_node_names(work);
    return PTC_OK;
}

static ptc_status end_file(const tracer *work, ptc_file_writer *file, ptc_error *error) {
    ptc_watchdog_expect(NULL);
    fprintf(work->stream,
            "\n], \"otherData\": {\"clock\": \"%s\", \"clock_error_us\": %.3f, \"dropped_hops\": "
            "%" PRId64 "}}\n",
            ptc_clock_names[work->session->options->settings.clock], work->clock_error_s * 1e6,
            work->dropped);
    if (work->dropped > 0) {
        ptc_warn(PTC_BENCH_NAME,
                 "the trace lacks %" PRId64 " hops, as a node keeps only %d; trace fewer cases",
                 work->dropped, PTC_MAX_HOP_RECORDS);
    }
    return ptc_file_commit(file, error);
}

ptc_status ptc_trace_run(ptc_session *session, const ptc_plan *plan, ptc_error *error) {
    tracer work = {.session = session};
    ptc_file_writer file = {0};
    PTC_TRY(ptc_session_attach(session, PTC_MODE_ROUTED, true, &work.runtime, error));
    ptc_status status = session->rank == 0 ? begin_file(&work, &file, error) : PTC_OK;
    status = ptc_session_agree(session, status, error);
    for (size_t i = 0; i < plan->case_count && status == PTC_OK; i++) {
        if (plan->cases[i].variants & PTC_ONLY(PTC_VARIANT_ROUTED)) {
            status = trace_case(&work, &plan->cases[i], error);
        }
    }
    if (status == PTC_OK && session->rank == 0) {
        status = end_file(&work, &file, error);
    }
    status = ptc_session_agree(session, status, error);
    ptc_file_discard(&file);
    free(work.received);
    free(work.threads);
    ptc_runtime_destroy(work.runtime);
    return status;
}
