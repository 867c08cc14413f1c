/* ptcube sweep: `ptcube bench` for every machine, embedding and operation, into a folder from which
 * it can resume. */
#include "command.h"
#include "document.h"
#include "failure.h"
#include "heading.h"
#include "launch/benchmark.h"
#include "launch/child.h"
#include "messages.h"
#include "sweep/campaign.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

typedef struct sweep {
    ptc_sweep_request request;
    ptc_campaign campaign;
    json_t *options; /* that all results of the folder share */
    int stop_signal;
} sweep;

static const char *const state_names[PTC_COMBINATION_STATES] = {
    [PTC_COMBINATION_WAITING] = "waiting",
    [PTC_COMBINATION_SKIPPED] = "skipped",
    [PTC_COMBINATION_KEPT] = "kept",
    [PTC_COMBINATION_DONE] = "done",
    [PTC_COMBINATION_FAILED] = "failed"};

static int64_t count_in(const ptc_campaign *campaign, ptc_combination_state state) {
    int64_t count = 0;
    for (int64_t i = 0; i < campaign->count; i++) {
        count += campaign->runs[i].state == state;
    }
    return count;
}

/* A sweep that was killed between the end of a run and its renaming left a finished partial file.
 */
static ptc_status find_finished(sweep *work, ptc_error *error) {
    const ptc_folder *folder = &work->request.folder;
    for (int64_t i = 0; i < work->campaign.count; i++) {
        ptc_combination *run = &work->campaign.runs[i];
        bool finished = false;
        PTC_TRY(ptc_folder_has_result(folder, run->name, &finished, error));
        if (finished || (!work->request.launcher.dry_run && ptc_folder_accept(folder, run->name))) {
            run->state = PTC_COMBINATION_KEPT;
        } else if (run->state == PTC_COMBINATION_SKIPPED) {
            ptc_warn(PTC_SWEEP_NAME, "skipping %s: %s", run->name, run->reason.message);
        }
    }
    return PTC_OK;
}

/* SimGrid's own command would leave three temporary files behind for each run. */
static ptc_status print_command(const ptc_sweep_request *request, const ptc_combination *run,
                                ptc_error *error) {
    if (!request->bench.simulate) {
        return ptc_combination_preview(request, run, true, error);
    }
    ptc_command_line line = {0};
    ptc_command_line_add(&line, "ptcube");
    ptc_combination_arguments(request, run, &line);
    ptc_status status = ptc_command_line_print(&line, error);
    ptc_command_line_release(&line);
    return status;
}

static void judge(sweep *work, ptc_combination *run, ptc_child_end end) {
    work->stop_signal = end.stop_signal;
    if (ptc_folder_accept(&work->request.folder, run->name)) {
        run->state = PTC_COMBINATION_DONE;
    } else if (!end.stop_signal) {
        run->state = PTC_COMBINATION_FAILED;
        ptc_error_format(
            &run->reason, "exit status %d%s", end.exit_status,
            end.exit_status ? "" : ", but no result; the host of rank 0 must share the folder");
        ptc_warn(PTC_SWEEP_NAME, "%s failed: %s", run->name, run->reason.message);
    }
}

static ptc_status perform(sweep *work, ptc_combination *run, ptc_error *error) {
    ptc_command_line line = {0};
    ptc_child_end end = {0};
    ptc_combination_arguments(&work->request, run, &line);
    ptc_folder_prepare(&work->request.folder, run->name);
    ptc_status status = line.incomplete ? PTC_FAIL_MEMORY(error)
                                        : ptc_child_run(ptc_bench_main, &line, &end, error);
    ptc_command_line_release(&line);
    if (status == PTC_OK) {
        judge(work, run, end);
    }
    return status;
}

static ptc_status perform_waiting(sweep *work, ptc_error *error) {
    const int64_t waiting = count_in(&work->campaign, PTC_COMBINATION_WAITING);
    int64_t started = 0;
    for (int64_t i = 0; i < work->campaign.count && !work->stop_signal; i++) {
        ptc_combination *run = &work->campaign.runs[i];
        if (run->state != PTC_COMBINATION_WAITING) {
            continue;
        }
        if (work->request.launcher.dry_run) {
            PTC_TRY(print_command(&work->request, run, error));
        } else {
            ptc_warn(PTC_SWEEP_NAME, "%" PRId64 " of %" PRId64 ": %s", ++started, waiting,
                     run->name);
            PTC_TRY(perform(work, run, error));
        }
    }
    return PTC_OK;
}

static ptc_status add_row(json_t *document, const ptc_folder *folder, const ptc_combination *run,
                          ptc_error *error) {
    const bool has_file = run->state == PTC_COMBINATION_DONE || run->state == PTC_COMBINATION_KEPT;
    const bool has_reason =
        run->state == PTC_COMBINATION_SKIPPED || run->state == PTC_COMBINATION_FAILED;
    json_t *row = json_copy(run->heading);
    PTC_TRY(ptc_document_append(document, "runs", error, "o", row));
    PTC_TRY(ptc_document_merge_notes(document, row, error));
    json_object_del(row, "notes");
    if (has_file) {
        ptc_folder_copy_clock(folder, run->name, row);
        json_object_set(document, "clock", json_object_get(row, "clock"));
    }
    return ptc_document_add(
        row, error, "{s:s, s:s, s:s, s:o, s:o}", "operation", run->benchmark->name, "name",
        run->name, "state", state_names[run->state], "file",
        has_file ? ptc_json_text(ptc_folder_file(folder, run->name, PTC_FILE_RESULT).text)
                 : json_null(),
        "reason", has_reason ? ptc_json_text(run->reason.message) : json_null());
}

static ptc_status note_different_work(const ptc_campaign *campaign, json_t *document,
                                      ptc_error *error) {
    const json_t *first = NULL;
    for (int64_t i = 0; i < campaign->count; i++) {
        const json_t *heading = campaign->runs[i].heading;
        if (campaign->runs[i].state == PTC_COMBINATION_SKIPPED) {
            continue;
        }
        first = first ? first : heading;
        if (!json_equal(json_object_get(first, "guest"), json_object_get(heading, "guest"))) {
            return ptc_document_note(
                document, error,
                "The work differs: %s runs %s, and %s runs %s. To compare the machines' times, "
                "add --same-guest.",
                ptc_json_string_at(first, "machine"), ptc_json_string_at(first, "guest"),
                ptc_json_string_at(heading, "machine"), ptc_json_string_at(heading, "guest"));
        }
    }
    return PTC_OK;
}

static ptc_status write_summary(const sweep *work, ptc_error *error) {
    static const ptc_column columns[] = {
        {"name", "run", 0},     {"state", "state", 0}, {"file", NULL, 0},  {"reason", NULL, 0},
        {"operation", NULL, 0}, {"machine", NULL, 0},  {"nodes", NULL, 0}, {"guest", "guest", 0},
        {"embedding", NULL, 0}, {"failures", NULL, 0}};
    json_t *document = ptc_document_create();
    ptc_status status = ptc_bench_options_describe(&work->request.bench, document, error);
    if (status == PTC_OK) {
        status = note_different_work(&work->campaign, document, error);
    }
    if (status == PTC_OK) {
        status = ptc_heading_note_guest(document, work->request.healthy_guest, work->request.guest,
                                        error);
    }
    for (int64_t i = 0; status == PTC_OK && i < work->campaign.count; i++) {
        status = add_row(document, &work->request.folder, &work->campaign.runs[i], error);
    }
    if (status == PTC_OK) {
        const ptc_table table = {NULL, json_object_get(document, "runs"), columns,
                                 PTC_LENGTH(columns), false};
        status =
            ptc_output_write(&work->request.summary, &(ptc_view){document, &table, 1, 0}, error);
    }
    json_decref(document);
    return status;
}

/* The list of runs must not replace an input or a result. */
static ptc_status check_summary_path(const sweep *work, ptc_error *error) {
    const ptc_sweep_request *request = &work->request;
    for (int64_t i = 0; i < work->campaign.count; i++) {
        const ptc_combination *run = &work->campaign.runs[i];
        const ptc_folder_path result =
            ptc_folder_file(&request->folder, run->name, PTC_FILE_RESULT);
        const char *const paths[] = {request->summary.path, result.text, request->bench.keys_path};
        const ptc_embedding_request inputs = {.machine = run->machine,
                                              .guest = request->bench.request.guest,
                                              .embedding = run->embedding};
        PTC_TRY(ptc_request_check_outputs(&inputs, paths, PTC_LENGTH(paths), error));
    }
    return ptc_output_check(&request->summary, error);
}

static ptc_status check_outcome(const sweep *work, ptc_error *error) {
    const int64_t failed = count_in(&work->campaign, PTC_COMBINATION_FAILED);
    const int64_t left = failed + count_in(&work->campaign, PTC_COMBINATION_WAITING);
    if (left == 0) {
        return PTC_OK;
    }
    return PTC_FAIL(error, PTC_ERR_SYSTEM,
                    "%s %" PRId64 " of %" PRId64 " runs %s; the same command goes on from here",
                    work->stop_signal ? "stopped with" : "the results are incomplete:", left,
                    work->campaign.count, work->stop_signal ? "unfinished" : "failed");
}

static ptc_status conduct(sweep *work, int argc, char **argv, ptc_error *error) {
    const ptc_sweep_request *request = &work->request;
    bool answered = false;
    PTC_TRY(ptc_sweep_request_parse(&work->request, argc, argv, &answered, error));
    if (answered) {
        return PTC_OK;
    }
    PTC_TRY(ptc_sweep_request_options(request, work->options, error));
    PTC_TRY(ptc_campaign_plan(request, &work->campaign, error));
    if (request->launcher.dry_run) {
        PTC_TRY(ptc_folder_check(&request->folder, work->options, error));
        PTC_TRY(find_finished(work, error));
        return perform_waiting(work, error);
    }
    PTC_TRY(ptc_folder_claim(&request->folder, work->options, error));
    PTC_TRY(check_summary_path(work, error));
    PTC_TRY(find_finished(work, error));
    PTC_TRY(perform_waiting(work, error));
    PTC_TRY(write_summary(work, error));
    return check_outcome(work, error);
}

static int run(int argc, char **argv) {
    ptc_error error;
    sweep work = {.options = json_object()};
    ptc_status status = work.options ? conduct(&work, argc, argv, &error) : PTC_FAIL_MEMORY(&error);
    ptc_sweep_request_release(&work.request);
    ptc_campaign_release(&work.campaign);
    json_decref(work.options);
    int exit_status = ptc_conclude(PTC_SWEEP_NAME, status, &error);
    if (work.stop_signal) { /* so that a shell's loop round this command ends too */
        raise(work.stop_signal);
    }
    return exit_status;
}

const ptc_command ptc_command_sweep = {"sweep",
                                       "Benchmark many machines and embeddings into a folder", run};
