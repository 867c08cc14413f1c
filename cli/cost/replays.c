/* Timing the rows by replays. A cost's interval is the range of what halves of the takes give. */
#include "timing.h"

#include "allocate.h"
#include "best/best.h"
#include "document.h"
#include "failure.h"
#include "files.h"
#include "messages.h"
#include "parallel.h"
#include "stats/recorded_statistics.h"
#include "steady.h"

#include <limits.h>
#include <math.h>

enum { MAX_PARTS = 4, MAX_HALVES = 6, MAX_TRIALS = MAX_HALVES + 1 };

static _Thread_local char last_opened[PATH_MAX];
/* The recording of a cost table, which shows the notes itself. */
static const char *tabled;

ptc_status ptc_open_recording_aloud(const char *path, const ptc_format_options *format,
                                    ptc_recording **recording, ptc_error *error) {
    PTC_TRY(ptc_recording_open(path, format, recording, error));
    const ptc_recording_facts *facts = ptc_recording_about(*recording);
    const bool is_known = strcmp(last_opened, path) == 0 || (tabled && strcmp(tabled, path) == 0);
    for (int32_t i = 0; i < facts->note_count && !is_known; i++) {
        ptc_warn("note", "%s: %s", path, facts->notes[i]);
    }
    snprintf(last_opened, sizeof last_opened, "%s", path);
    return PTC_OK;
}

ptc_status ptc_cost_takes_add(ptc_cost_takes *takes, const char *path,
                              const ptc_format_options *format, ptc_error *error) {
    if (!ptc_grow_at((void *)&takes->items, &takes->capacity, takes->count, sizeof(void *))) {
        return PTC_FAIL_MEMORY(error);
    }
    PTC_TRY(ptc_recording_open(path, format, &takes->items[takes->count], error));
    snprintf(last_opened, sizeof last_opened, "%s", path);
    takes->count++;
    return PTC_OK;
}

ptc_status ptc_cost_takes_steady(ptc_cost_takes *takes, const char *path, ptc_error *error) {
    ptc_recording_close(takes->steadied);
    takes->steadied = NULL;
    return ptc_takes_steady(takes->items, (int32_t)takes->count, path, &takes->steadied, error);
}

void ptc_cost_takes_release(ptc_cost_takes *takes) {
    while (takes->count > 0) {
        ptc_recording_close(takes->items[--takes->count]);
    }
    ptc_recording_close(takes->steadied);
    free((void *)takes->items);
}

const ptc_recording *ptc_cost_takes_replayed(const ptc_cost_takes *takes) {
    return takes->steadied ? takes->steadied : takes->items[0];
}

ptc_status ptc_cost_table_open(ptc_cost_request *request, ptc_cost_table *table,
                               ptc_cost_takes *takes, ptc_error *error) {
    for (int i = 0; i < request->operands.count; i++) {
        const char *const paths[] = {request->operands.values[i], request->output.path,
                                     request->settings.stats_path};
        PTC_TRY(ptc_output_check_distinct(paths, PTC_LENGTH(paths), error));
        PTC_TRY(ptc_cost_takes_add(takes, paths[0], &request->format, error));
        request->settings.ranks = ptc_recording_ranks(takes->items[0]);
    }
    table->workload = request->operands.values[0];
    PTC_TRY(ptc_cost_table_plan(request, table, error));
    PTC_TRY(request->folder ? ptc_output_make_folder(request->folder, error) : PTC_OK);
    return takes->count > 1 ? ptc_cost_takes_steady(takes, NULL, error) : PTC_OK;
}

typedef struct study {
    const ptc_cost_request *request;
    ptc_cost_table *table;
    const ptc_cost_takes *takes;
    /* One for each choice of half the parts, and then one of all whose ranks are steadied apart. */
    ptc_recording *trials[MAX_TRIALS];
    uint32_t halves[MAX_HALVES]; /* a bit for each part */
    int32_t parts, trial_count;
    double (*trial_seconds)[MAX_TRIALS]; /* by row */
} study;

static ptc_status embed(void *context, int64_t index, ptc_error *error) {
    const study *work = context;
    ptc_cost_setup *setup = &work->table->setups[index];
    ptc_tuning tuning;
    const ptc_embedding_request pair =
        ptc_cost_setup_request(work->request, work->table, setup, &tuning);
    return setup->built ? PTC_OK : ptc_embedding_make(&pair, &setup->built, error);
}

ptc_status ptc_cost_table_embed(const ptc_cost_request *request, ptc_cost_table *table,
                                ptc_error *error) {
    tabled = table->workload;
    return ptc_parallel_for(table->setup_count, embed, &(study){.request = request, .table = table},
                            error);
}

static ptc_status make_trial(void *context, int64_t index, ptc_error *error) {
    study *work = context;
    const ptc_cost_takes *takes = work->takes;
    if (index == work->trial_count - 1) {
        return ptc_takes_steady_apart(takes->items, (int32_t)takes->count, &work->trials[index],
                                      error);
    }
    ptc_recording *kept[PTC_MAX_TAKES];
    int32_t count = 0;
    for (int64_t i = 0; i < takes->count; i++) {
        if (work->halves[index] >> (i * work->parts / takes->count) & 1) {
            kept[count++] = takes->items[i];
        }
    }
    return ptc_takes_steady(kept, count, NULL, &work->trials[index], error);
}

ptc_replay ptc_cost_row_replay(const ptc_cost_request *request, const ptc_cost_table *table,
                               const ptc_cost_row *row) {
    ptc_replay replay = request->routed;
    replay.setup.model.embedding = table->setups[row->setup].built;
    replay.setup.model.figures = table->setups[row->setup].figures;
    replay.setup.model.direct = row->variant == PTC_RUN_DIRECT;
    replay.rules.native = row->variant == PTC_RUN_NATIVE;
    for (ptc_operation operation = 0; operation < PTC_OPERATION_COUNT; operation++) {
        replay.rules.preferred[operation] = ptc_cost_row_algorithm(request, row, operation);
    }
    return replay;
}

/* Only a native row uses its embedding's plans, and no two of those share an embedding. */
static ptc_status replay_row(void *context, int64_t index, ptc_error *error) {
    const study *work = context;
    ptc_cost_row *row = &work->table->rows[index];
    const ptc_cost_request *request = work->request;
    const bool saved =
        request->folder || (request->settings.stats_path && index == work->table->count - 1);
    ptc_replay replay = ptc_cost_row_replay(request, work->table, row);
    json_decref(row->statistics);
    PTC_TRY(ptc_statistics_of_replay(replay, ptc_cost_takes_replayed(work->takes),
                                     request->simulate ? PTC_CLOCK_SIMULATED : PTC_CLOCK_VIRTUAL,
                                     request->settings.tuning.seed, saved, &row->statistics,
                                     error));
    row->seconds = ptc_json_number_at(row->statistics, "seconds");
    row->min_seconds = row->max_seconds = row->seconds;
    row->compute_seconds = ptc_json_number_at(row->statistics, "mean_compute_seconds");
    for (int32_t trial = 0; trial < work->trial_count; trial++) {
        double *seconds = &work->trial_seconds[index][trial];
        PTC_TRY(ptc_replay_time(replay, work->trials[trial], seconds, error));
        row->min_seconds = fmin(row->min_seconds, *seconds);
        row->max_seconds = fmax(row->max_seconds, *seconds);
    }
    if (replay.setup.compute == 0 ||
        (row->compute_seconds == 0 &&
         !ptc_recording_about(ptc_cost_takes_replayed(work->takes))->marked)) {
        row->communication_seconds = row->seconds;
    }
    replay.setup.compute = 0;
    return isnan(row->communication_seconds)
               ? ptc_replay_time(replay, ptc_cost_takes_replayed(work->takes),
                                 &row->communication_seconds, error)
               : PTC_OK;
}

static void find_interval(const study *work, int64_t index) {
    ptc_cost_row *row = &work->table->rows[index];
    row->cost_low = ptc_cost_ratio(row->seconds, work->table->rows[row->direct].seconds);
    row->cost_high = row->cost_low;
    for (int32_t trial = 0; trial < work->trial_count; trial++) {
        const double cost = ptc_cost_ratio(work->trial_seconds[index][trial],
                                           work->trial_seconds[row->direct][trial]);
        row->cost_low = fmin(row->cost_low, cost);
        row->cost_high = fmax(row->cost_high, cost);
    }
}

static void plan_trials(study *work) {
    work->parts = work->takes->count < MAX_PARTS ? (int32_t)work->takes->count : MAX_PARTS;
    for (uint32_t chosen = 1; chosen < 1U << work->parts; chosen++) {
        if (__builtin_popcount(chosen) == (work->parts + 1) / 2) {
            work->halves[work->trial_count++] = chosen;
        }
    }
    work->trial_count++;
}

ptc_status ptc_cost_table_replay(const ptc_cost_request *request, ptc_cost_table *table,
                                 const ptc_cost_takes *takes, ptc_error *error) {
    const ptc_recording_facts *facts = ptc_recording_about(ptc_cost_takes_replayed(takes));
    study work = {request, table, takes,
                  .trial_seconds = ptc_allocate(table->count, sizeof *work.trial_seconds)};
    if (takes->count > 1 && request->settings.runtime.compute > 0) {
        plan_trials(&work);
    }
    ptc_status status = work.trial_seconds
                            ? ptc_parallel_for(work.trial_count, make_trial, &work, error)
                            : PTC_FAIL_MEMORY(error);
    status = status == PTC_OK ? ptc_parallel_for(table->count, replay_row, &work, error) : status;
    table->repeat = facts->takes > 1 ? facts->takes : 1;
    for (int64_t i = 0; i < table->count; i++) {
        table->rows[i].runs = status == PTC_OK ? table->repeat : 0;
        if (status == PTC_OK) {
            find_interval(&work, i);
        }
    }
    for (int32_t trial = 0; trial < work.trial_count; trial++) {
        ptc_recording_close(work.trials[trial]);
    }
    free((void *)work.trial_seconds);
    return status;
}

ptc_status ptc_cost_table_note_takes(const ptc_cost_request *request, ptc_cost_table *table,
                                     const ptc_cost_takes *takes, ptc_error *error) {
    const ptc_recording_facts *facts = ptc_recording_about(ptc_cost_takes_replayed(takes));
    for (int32_t i = 0; i < facts->note_count; i++) {
        PTC_TRY(ptc_document_append(table->document, "notes", error, "o",
                                    ptc_json_text(facts->notes[i])));
    }
    if (facts->polls_depend_on_time) {
        PTC_TRY(ptc_document_note(
            table->document, error,
            "The program polls for several things at once, or sleeps between polls. This replay "
            "assumes that it waits for them in the recorded order, and no longer than it must, "
            "which can change its time. ptcube cost runs such a program live."));
    }
    if (facts->messages_differ) {
        return ptc_document_note(
            table->document, error,
            "The program's messages differ from one take to the next. This replay assumes that it "
            "sends those of the first take on every machine, and computes as long as it did then. "
            "ptcube cost runs such a program live.");
    }
    const bool measured_here =
        !request->of_recordings || ptc_path_ends_in(request->operands.values[0], ".ptrec");
    if (measured_here && facts->takes == 1 && request->settings.runtime.compute > 0) {
        return ptc_document_note(table->document, error,
                                 "The computation is that of one take, so the host's noise is "
                                 "still in it and pulls the cost toward 1. Record with --repeat 4 "
                                 "or more to steady it.");
    }
    return PTC_OK;
}
