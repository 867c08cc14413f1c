#include "run_record.h"

#include "datatype.h"
#include "document.h"
#include "failure.h"
#include "heading.h"
#include "live_sink.h"
#include "stats/engine_statistics.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static ptc_collective_rows collectives;

ptc_algorithm_rules ptc_run_record_rules(void) {
    ptc_algorithm_rules rules = {.native = ptc_job.settings.variant == PTC_RUN_NATIVE,
                                 .chose = ptc_collective_rows_count,
                                 .context = &collectives};
    memcpy((void *)rules.preferred, (const void *)ptc_job.settings.algorithms,
           sizeof rules.preferred);
    return rules;
}

/* The vector, or this member's block. Where the blocks differ it is their mean. */
static int64_t bytes_of(const ptc_comm *comm, const ptc_call *call) {
    if (call->operation == PTC_BARRIER) {
        return 0;
    }
    bool is_root = comm->rank == call->root;
    bool sends = is_root ? call->operation == PTC_SCATTER : call->operation == PTC_GATHER;
    const ptc_buffer *side = sends ? &call->send : &call->recv;
    const int blocks = side->counts ? comm->size : 1;
    int64_t bytes = 0;
    for (int i = 0; i < blocks; i++) {
        int64_t count = side->counts ? side->counts[i] : side->count;
        ptc_type_layout layout = {0};
        if (count > 0) {
            ptc_type_describe(ptc_job.runtime, side->types ? side->types[i] : side->type, &layout);
        }
        bytes += count * layout.size;
    }
    return bytes / blocks;
}

void ptc_run_record_count_collective(const ptc_comm *comm, const ptc_call *call) {
    const char *name = ptc_group_last_algorithm(comm->group);
    ptc_collective_row row = {.members = comm->size,
                              .root = comm->vertices[call->root],
                              .calls = 1,
                              .bytes = bytes_of(comm, call)};
    for (const ptc_algorithm *algorithm; (algorithm = ptc_algorithm_at(row.algorithm));
         row.algorithm++) {
        if (algorithm->operation == call->operation && algorithm->name == name) {
            if (!ptc_collective_rows_add(&collectives, row)) {
                ptc_job_stop("out of memory");
            }
            return;
        }
    }
}

/* Process 0 gets everyone's rows and their number. `own` is freed. */
static void *gather(void *own, int64_t *count, size_t row_bytes) {
    int processes, own_count = (int)*count;
    MPI_Comm_size(MPI_COMM_WORLD, &processes);
    int *counts = ptc_job_allocate(2 * (int64_t)processes, sizeof *counts);
    int *starts = counts + processes;
    MPI_Gather(&own_count, 1, MPI_INT, counts, 1, MPI_INT, 0, MPI_COMM_WORLD);
    *count = 0;
    for (int process = 0; process < processes; process++) {
        starts[process] = (int)*count;
        *count += counts[process];
    }
    void *all = ptc_job_allocate(*count, row_bytes);
    MPI_Datatype row;
    MPI_Type_contiguous((int)row_bytes, MPI_BYTE, &row);
    MPI_Type_commit(&row);
    MPI_Gatherv(own, own_count, row, all, counts, starts, row, 0, MPI_COMM_WORLD);
    MPI_Type_free(&row);
    free(counts);
    free(own);
    return all;
}

static ptc_traffic_rows own_pairs(const ptc_runtime *runtime) {
    ptc_vertex vertex = ptc_runtime_vertex(runtime);
    int32_t peers = ptc_runtime_vertex_count(runtime);
    ptc_traffic_rows own = {0};
    for (int pass = 0; pass < 2; pass++) { /* the first only counts the rows */
        own = (ptc_traffic_rows){pass ? ptc_job_allocate(own.count, sizeof *own.rows) : NULL, 0};
        for (ptc_vertex peer = 0; peer < peers; peer++) {
            ptc_peer_traffic usual = ptc_runtime_peer_traffic(runtime, peer);
            for (const ptc_peer_traffic *sent = &usual; sent && peer != vertex; sent = sent->next) {
                if (own.rows && sent->messages > 0) {
                    own.rows[own.count] =
                        (ptc_traffic_row){vertex, peer, sent->messages, sent->bytes, sent->hops, 0};
                }
                own.count += sent->messages > 0;
            }
        }
    }
    return own;
}

static ptc_traffic_rows own_links(const ptc_runtime *runtime) {
    int32_t count = ptc_runtime_link_count(runtime);
    ptc_traffic_rows own = {ptc_job_allocate(count, sizeof *own.rows), count};
    for (int32_t link = 0; link < count; link++) {
        ptc_traffic_row *row = &own.rows[link];
        ptc_node far_end = PTC_NONE;
        ptc_runtime_link_traffic(runtime, link, &far_end, &row->messages, &row->bytes);
        row->from = ptc_runtime_node(runtime);
        row->to = far_end;
        row->busy_s = NAN;
    }
    return own;
}

/* Without a process for each node there is no placement. */
static ptc_status add_processes(json_t *record, const ptc_tally *tally, ptc_error *error) {
    const ptc_network *machine = ptc_job.embedding->machine;
    int processes;
    MPI_Comm_size(MPI_COMM_WORLD, &processes);
    PTC_TRY(ptc_document_add(record, error, "{s:s, s:I, s:i, s:b}", "progress",
                             ptc_job.settings.progress_thread ? "thread" : "calls", "bound_threads",
                             (json_int_t)tally->bound_threads, "processes", processes,
                             "oversubscribed", ptc_runtime_oversubscribed(ptc_job.runtime)));
    if (processes < machine->node_count) {
        return PTC_OK;
    }
    PTC_TRY(ptc_document_add(record, error, "{s:o, s:{s:o}}", "node_ranks",
                             ptc_json_integers(ptc_runtime_settings(ptc_job.runtime)->node_ranks,
                                               (size_t)machine->node_count),
                             "environment", "placement",
                             ptc_placement_record(&ptc_job.placement, machine)));
    if (ptc_job.placement.policy != PTC_PLACEMENT_RANK) {
        json_array_extend(json_object_get(record, "notes"),
                          (json_t *)ptc_json_find(record, "environment.placement.notes"));
    }
    return PTC_OK;
}

static ptc_status add_calls(json_t *record, const ptc_tally *tally, ptc_error *error) {
    PTC_TRY(ptc_document_add(record, error, "{s:[], s:[]}", "let_through", "file_calls"));
    for (int call = 0; call < PTC_CALL_COUNT; call++) {
        if (tally->file_calls[call] > 0) {
            PTC_TRY(ptc_document_append(record, "file_calls", error, "{s:s, s:I, s:f}", "call",
                                        ptc_call_name((ptc_call_number)call), "calls",
                                        (json_int_t)tally->file_calls[call], "wall_seconds",
                                        (double)tally->file_ns[call] / 1e9));
        }
        if (tally->let_through[call] > 0) {
            PTC_TRY(ptc_document_append(record, "let_through", error, "{s:s, s:I}", "call",
                                        ptc_call_name((ptc_call_number)call), "calls",
                                        (json_int_t)tally->let_through[call]));
        }
    }
    return PTC_OK;
}

static bool were_links_described(void) {
    const ptc_link_figures *given = &ptc_job.settings.tuning.figures,
                           usual = PTC_LINK_FIGURES_DEFAULT;
    return given->latency_us != usual.latency_us || given->overhead_us != usual.overhead_us ||
           given->bandwidth_bytes_us != usual.bandwidth_bytes_us;
}

static ptc_status add_wall_clock_notes(json_t *record, ptc_error *error) {
    if (ptc_job.settings.choices.compute_given || were_links_described()) {
        PTC_TRY(ptc_document_note(record, error,
                                  "This is the wall clock, which ignores --latency, --bandwidth, "
                                  "--overhead and --compute; add --clock virtual."));
    }
    if (ptc_runtime_oversubscribed(ptc_job.runtime)) {
        return ptc_document_note(record, error,
                                 "The ranks outnumber the cores, so the time is mostly that of "
                                 "the scheduler; --clock virtual gives the machine's.");
    }
    return PTC_OK;
}

/* What the wall clock cannot tell is null. */
static ptc_status describe_wall_run(ptc_program_time time, ptc_statistics *all, ptc_error *error) {
    const ptc_run_settings *settings = &ptc_job.settings;
    json_t *record = all->record = ptc_document_create();
    PTC_TRY(ptc_document_add(record, error, "{s:[]}", "notes"));
    PTC_TRY(ptc_heading_add(record, ptc_job.embedding, error));
    PTC_TRY(ptc_document_add(
        record, error, "{s:o, s:s, s:i, s:s, s:f, s:f, s:n, s:n, s:n, s:n, s:I}", "program",
        ptc_json_text(program_invocation_name), "variant", ptc_run_variant_name(settings->variant),
        "ranks", ptc_job.ranks, "clock", ptc_clock_names[PTC_CLOCK_WALL], "seconds", time.elapsed_s,
        "wall_seconds", time.wall_s, "compute_seconds", "mean_compute_seconds", "compute",
        "figures", "seed", (json_int_t)settings->tuning.seed));
    PTC_TRY(ptc_statistics_add_totals(record, ptc_job.embedding->guest, all->pairs, error));
    PTC_TRY(ptc_statistics_add_collectives(record, collectives, error));
    PTC_TRY(ptc_statistics_note_algorithms(record, collectives, settings->algorithms,
                                           settings->variant == PTC_RUN_NATIVE, error));
    return add_wall_clock_notes(record, error);
}

static ptc_status describe_live_run(ptc_program_time time, ptc_statistics *all, ptc_error *error) {
    const ptc_timekeeper_result run =
        ptc_timekeeper_conclude(ptc_runtime_timekeeper(ptc_job.runtime));
    const ptc_engine_run_facts facts = {run.engine,
                                        run.setup,
                                        run.rules,
                                        collectives,
                                        program_invocation_name,
                                        ptc_runtime_settings(ptc_job.runtime)->clock,
                                        ptc_job.settings.tuning.seed,
                                        time.wall_s};
    PTC_TRY(ptc_statistics_of_engine(&facts, all, error));
    return run.unreceived ? ptc_document_note(all->record, error, "%s", run.unreceived) : PTC_OK;
}

static ptc_status publish(ptc_program_time time, const ptc_tally *tally, ptc_statistics *all,
                          ptc_error *error) {
    PTC_TRY((ptc_job_is_live() ? describe_live_run : describe_wall_run)(time, all, error));
    PTC_TRY(add_processes(all->record, tally, error));
    PTC_TRY(add_calls(all->record, tally, error));
    if (ptc_job_is_live() && json_array_size(json_object_get(all->record, "let_through")) > 0) {
        PTC_TRY(ptc_document_note(all->record, error,
                                  "The calls that were let through did not cross the machine, so "
                                  "the time leaves out their traffic, and may vary."));
    }
    for (int kind = 0; kind < PTC_OMISSION_COUNT; kind++) {
        if (tally->omissions[kind] > 0) {
            PTC_TRY(ptc_document_note(all->record, error, "%s", ptc_omission_notes[kind]));
        }
    }
    return ptc_statistics_publish(all->record, all->pairs, all->links, !ptc_job.settings.quiet,
                                  ptc_job.settings.stats_path, error);
}

ptc_status ptc_run_record_conclude(ptc_program_time time, ptc_error *error) {
    ptc_program_time longest;
    ptc_tally tally;
    ptc_statistics all = {0};
    MPI_Reduce(&time, &longest, sizeof time / sizeof(double), MPI_DOUBLE, MPI_MAX, 0,
               MPI_COMM_WORLD);
    for (int kind = 0; kind < PTC_OMISSION_COUNT; kind++) {
        ptc_job.tally.omissions[kind] = ptc_is_omitted[kind];
    }
    MPI_Reduce(&ptc_job.tally, &tally, sizeof tally / sizeof(int64_t), MPI_INT64_T, MPI_SUM, 0,
               MPI_COMM_WORLD);
    if (!ptc_job_is_live()) {
        all.pairs = own_pairs(ptc_job.runtime);
        all.links = own_links(ptc_job.runtime);
        all.pairs.rows = gather(all.pairs.rows, &all.pairs.count, sizeof *all.pairs.rows);
        all.links.rows = gather(all.links.rows, &all.links.count, sizeof *all.links.rows);
        collectives.rows = gather(collectives.rows, &collectives.count, sizeof *collectives.rows);
    }
    int process;
    MPI_Comm_rank(MPI_COMM_WORLD, &process);
    const ptc_status status = process == 0 ? publish(longest, &tally, &all, error) : PTC_OK;
    ptc_statistics_release(&all);
    free(collectives.rows);
    return status;
}
