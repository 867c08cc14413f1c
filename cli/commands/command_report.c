/* ptcube report: result files as one HTML page, one table, or separate figures. */
#include "command.h"
#include "failure.h"
#include "messages.h"
#include "options.h"
#include "output.h"
#include "progress.h"
#include "report/joining.h"
#include "report/sections/sections.h"

#include <limits.h>
#include <stdlib.h>

enum { MAX_SOURCES = 256 };

typedef struct report {
    ptc_output output;                   /* its format is the table's unless the file is CSV */
    ptc_source sources[MAX_SOURCES + 1]; /* the last is for a file that may yet join another */
    ptc_page page;
} report;

static bool names_a_picture(const char *path) {
    static const char *const endings[] = {".svg", ".pdf", ".png", ".eps"};
    for (size_t i = 0; i < PTC_LENGTH(endings); i++) {
        if (ptc_path_ends_in(path, endings[i])) {
            return true;
        }
    }
    return false;
}

static ptc_status take_option(void *settings, int key, const char *value, ptc_error *error) {
    report *work = settings;
    if (key != 'o') {
        work->page.figure_folder = value;
        return *value ? PTC_OK : PTC_FAIL(error, PTC_ERR_INPUT, "the name is empty; give a folder");
    }
    work->output = (ptc_output){0};
    PTC_TRY(ptc_output_set_path(&work->output, value, error));
    if (work->output.format == PTC_FORMAT_JSON) { /* as in `--output *.json` */
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "'%.400s' looks like an input, which the page would replace; name a .html "
                        "or .csv file",
                        value);
    }
    if (names_a_picture(value)) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "'%.400s' would hold HTML; --figures FOLDER writes the charts as SVG",
                        value);
    }
    return PTC_OK;
}

static bool wants_page(const report *work) {
    return work->output.format != PTC_FORMAT_CSV || work->page.figure_folder;
}

static ptc_status add_source(report *work, const char *path, ptc_error *error) {
    ptc_source *added = &work->sources[work->page.source_count], *joined = work->sources;
    PTC_TRY(ptc_source_load(path, added, error));
    while (joined < added && !ptc_sources_can_join(joined, added)) {
        joined++;
    }
    ptc_rows_add(&work->page, added, (int)(joined - work->sources));
    PTC_TRY(work->page.status);
    if (joined < added || !wants_page(work)) {
        PTC_TRY(joined < added ? ptc_sources_join(joined, added, error) : PTC_OK);
        ptc_source_release(added);
        return PTC_OK;
    }
    if (work->page.source_count == MAX_SOURCES) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "a page holds %d runs, and '%.500s' is one more; make several pages",
                        MAX_SOURCES, path);
    }
    work->page.source_count++;
    return PTC_OK;
}

static ptc_status write_page(FILE *stream, const void *content, ptc_error *error) {
    (void)error; /* the page has it */
    ptc_page *page = (ptc_page *)content;
    ptc_page_write(page, stream);
    return page->status;
}

/* Beside a table, the page is made only for its figures. */
static ptc_status write_report(report *work, ptc_error *error) {
    const bool is_table = work->output.format == PTC_FORMAT_CSV;
    if (work->page.figure_folder) {
        PTC_TRY(ptc_output_make_folder(work->page.figure_folder, error));
    }
    if (wants_page(work)) {
        PTC_TRY(ptc_output_stream(is_table ? "/dev/null" : work->output.path, write_page,
                                  &work->page, error));
    }
    if (work->page.no_gnuplot) {
        ptc_warn("ptcube report", "the page has no charts, because gnuplot is not on PATH; install "
                                  "it (Debian: gnuplot-nox) and run this again");
    } else if (work->page.figure_folder && json_object_size(work->page.figure_names) == 0) {
        ptc_warn("ptcube report", "these files give no chart for --figures");
    }
    return is_table ? ptc_rows_write_csv(work->page.rows, work->output.path, error) : PTC_OK;
}

static ptc_status make_report(report *work, int argc, char **argv, ptc_error *error) {
    static const ptc_usage usage = {
        "ptcube report", "FILE.json...",
        "Turn the files of bench, sweep, predict, cost, faults, run and embed into one HTML page "
        "that opens offline, or into one table.\v"
        "Example:\n"
        "  ptcube bench bcast,allreduce --output results.json\n"
        "  ptcube report results.json --output report.html",
        .min_operands = 1, .max_operands = INT_MAX};
    static const struct argp_option options[] = {
        {"output", 'o', "FILE", 0,
         "Write here, not to standard output. FILE.csv gets one table of all the results", 0},
        {"figures", PTC_FIRST_LONG_KEY, "FOLDER", 0,
         "Also write each chart here, as an SVG file that stands alone", 0},
        {0}};
    const ptc_option_group group = {NULL, options, take_option, work};
    ptc_operands paths;
    PTC_TRY(ptc_options_parse(&usage, &group, 1, argc, argv, &paths, error));
    if (paths.answered) {
        return PTC_OK;
    }
    PTC_TRY(ptc_output_check(&work->output, error));
    work->page.sources = work->sources;
    work->page.error = error;
    ptc_page_start(&work->page);
    for (int i = 0; i < paths.count; i++) {
        const char *const pair[] = {work->output.path, paths.values[i]};
        PTC_TRY(ptc_output_check_distinct(pair, PTC_LENGTH(pair), error));
        PTC_TRY(add_source(work, paths.values[i], error));
    }
    return write_report(work, error);
}

static int run(int argc, char **argv) {
    ptc_progress_ticker_start("reporting");
    ptc_error error;
    report *work = calloc(1, sizeof *work);
    const ptc_status status =
        work ? make_report(work, argc, argv, &error) : PTC_FAIL_MEMORY(&error);
    if (work) {
        for (int i = 0; i <= work->page.source_count; i++) {
            ptc_source_release(&work->sources[i]);
        }
        ptc_page_release(&work->page);
    }
    free(work);
    return ptc_conclude("ptcube report", status, &error);
}

const ptc_command ptc_command_report = {"report", "Turn result files into one HTML page", run};
