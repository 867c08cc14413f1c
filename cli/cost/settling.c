/* Recording the program again and again, until its costs settle. */
#include "timing.h"

#include "document.h"
#include "failure.h"
#include "launch/forwarder.h"
#include "progress.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum {
    TAKES_A_ROUND = 4,
    TAKES_WITHOUT_COMPUTATION = 2, /* only to compare their messages */
    MOST_TAKES = 16,
    MOST_SECONDS = 120, /* after which no round starts */
    SETTLED_PERCENT = 2
};

static void forward_recording_option(void *line, const char *name, const char *value) {
    if (strcmp(name, "timeout") == 0 || strcmp(name, "per-node") == 0) {
        ptc_forward_option(line, name, value);
    }
}

static ptc_status add_take(ptc_cost_children *children, int32_t ranks, ptc_cost_takes *takes,
                           ptc_error *error) {
    char name[32], path[PATH_MAX];
    snprintf(name, sizeof name, "take%d", (int)takes->count + 1);
    PTC_TRY(ptc_cost_children_path(children, name, ".ptrec", path, error));
    ptc_command_line line = {0};
    ptc_command_line_split(&line, "record --repeat=1 --quiet");
    ptc_run_options_visit(forward_recording_option, &line);
    ptc_command_line_add(&line, "--ranks=%d", ranks);
    ptc_command_line_add(&line, "--output=%s", path);
    ptc_status status =
        ptc_cost_children_run(children, children->record, &line, name, "recorded run", error);
    if (status == PTC_OK && !children->request->launcher.dry_run) {
        status = ptc_cost_takes_add(takes, path, NULL, error);
    }
    ptc_cost_children_discard(children, path);
    return status;
}

static ptc_status record_round(ptc_cost_children *children, int32_t ranks, int32_t total,
                               ptc_cost_takes *takes, ptc_error *error) {
    ptc_progress_bar bar = ptc_progress_bar_start(takes->count ? "recording again" : "recording");
    ptc_status status = PTC_OK;
    while (status == PTC_OK && takes->count < total) {
        if (!children->request->settings.quiet) {
            ptc_progress_bar_update(&bar, takes->count, total);
        }
        status = add_take(children, ranks, takes, error);
    }
    ptc_progress_bar_clear(&bar);
    return status;
}

/* A replay that cannot finish means that the program's order depends on time. */
static ptc_status replay_round(ptc_cost_children *children, ptc_cost_table *table,
                               ptc_cost_takes *takes, ptc_error *error) {
    const ptc_cost_request *request = children->request;
    if (!table->workload && (request->folder || request->keeps_recording ||
                             ptc_cost_table_needs_workload(request, table))) {
        PTC_TRY(
            ptc_cost_children_path(children, "recording", ".ptrec", children->recording, error));
        table->workload = children->recording;
    }
    PTC_TRY(ptc_cost_takes_steady(takes, table->workload, error));
    const ptc_recording_facts *facts = ptc_recording_about(takes->steadied);
    if (facts->messages_differ || facts->polls_depend_on_time) {
        table->live = true;
        return ptc_document_note(
            table->document, error,
            "%s, so each row ran live, with the host's noise in its computation.",
            facts->polls_depend_on_time
                ? "The program polls for several things at once, or sleeps between polls"
                : "The program's messages differ from one recording to the next");
    }
    PTC_TRY(ptc_cost_table_embed(request, table, error));
    ptc_error cause;
    const ptc_status status = ptc_cost_table_replay(request, table, takes, &cause);
    if (status != PTC_ERR_INPUT) {
        return status == PTC_OK ? PTC_OK : PTC_FAIL(error, status, "%s", cause.message);
    }
    table->live = true;
    return ptc_document_note(table->document, error,
                             "Each row ran live, with the host's noise in its computation, because "
                             "the recording could not be replayed: %s",
                             cause.message);
}

static bool has_settled(const ptc_cost_table *table) {
    bool settled = true;
    for (const ptc_cost_row *row = table->rows; row < table->rows + table->count; row++) {
        const double cost = ptc_cost_ratio(row->seconds, table->rows[row->direct].seconds);
        settled &= fmax(cost / row->cost_low, row->cost_high / cost) <= 1 + SETTLED_PERCENT / 100.0;
    }
    return settled;
}

static ptc_status conclude(const ptc_cost_request *request, ptc_cost_table *table,
                           const ptc_cost_takes *takes, ptc_error *error) {
    for (int64_t i = 0;
         takes->count == 1 && request->settings.runtime.compute > 0 && i < table->count; i++) {
        table->rows[i].cost_low = table->rows[i].cost_high = NAN;
    }
    const bool settled = has_settled(table);
    PTC_TRY(ptc_cost_table_note_takes(request, table, takes, error));
    PTC_TRY(ptc_document_add(table->document, error, "{s:b}", "settled", settled));
    return settled || takes->count == 1
               ? PTC_OK
               : ptc_document_note(table->document, error,
                                   "After %d takes a cost is still uncertain by more than %d%%. "
                                   "Use a quieter host, or ask for more with --repeat.",
                                   table->rows[0].runs, SETTLED_PERCENT);
}

ptc_status ptc_cost_table_record(const ptc_cost_request *request, ptc_cost_children *children,
                                 ptc_cost_table *table, ptc_cost_takes *takes, ptc_error *error) {
    if (request->launcher.dry_run) {
        return add_take(children, table->ranks, takes, error);
    }
    const time_t start = time(NULL);
    const int32_t step = request->repeat                         ? request->repeat
                         : request->settings.runtime.compute > 0 ? TAKES_A_ROUND
                                                                 : TAKES_WITHOUT_COMPUTATION;
    ptc_status status;
    do {
        table->repeat = (int32_t)takes->count + step;
        status = record_round(children, table->ranks, table->repeat, takes, error);
        if (status == PTC_OK && !request->settings.quiet) {
            ptc_progress_ticker_start("replaying");
        }
        status = status == PTC_OK ? replay_round(children, table, takes, error) : status;
        ptc_progress_ticker_stop();
    } while (status == PTC_OK && !table->live && !request->repeat && !has_settled(table) &&
             takes->count < MOST_TAKES && difftime(time(NULL), start) < MOST_SECONDS);
    if (!table->live && table->rows[0].runs > 0 && takes->steadied) {
        const ptc_status noted = conclude(request, table, takes, status == PTC_OK ? error : NULL);
        status = status == PTC_OK ? noted : status;
    }
    return status;
}
