/* The public options, and starting a runtime from them. */
#include "c_locale.h"
#include "settings.h"
#include "spelling.h"
#include "state/core.h"

#include <stdlib.h>
#include <string.h>

struct ptc_options {
    char *machine, *guest, *embedding, *failures, *clock, *workload;
    ptc_settings settings;
    bool has_links, out_of_memory;
};

static const ptc_options defaults = {.settings = {.compute = 1, .is_program = true}};

ptc_options *ptc_options_create(void) {
    ptc_options *options = malloc(sizeof *options);
    if (options) {
        *options = defaults;
    }
    return options;
}

void ptc_options_destroy(ptc_options *options) {
    if (options) {
        free(options->machine);
        free(options->guest);
        free(options->embedding);
        free(options->failures);
        free(options->clock);
        free(options->workload);
        free(options);
    }
}

void ptc_options_read(const ptc_options *options, ptc_embedding_request *request,
                      const char **workload, ptc_settings *settings) {
    options = options ? options : &defaults;
    *request = (ptc_embedding_request){.machine = options->machine,
                                       .guest = options->guest,
                                       .embedding = options->embedding,
                                       .failures = options->failures};
    *workload = options->workload;
    *settings = options->settings;
}

static void set_text(ptc_options *options, char **field, const char *text) {
    free(*field);
    *field = text ? strdup(text) : NULL;
    options->out_of_memory |= text && !*field;
}

void ptc_options_set_machine(ptc_options *options, const char *spec) {
    set_text(options, &options->machine, spec);
}

void ptc_options_set_guest(ptc_options *options, const char *spec) {
    set_text(options, &options->guest, spec);
}

void ptc_options_set_embedding(ptc_options *options, const char *name_or_file) {
    set_text(options, &options->embedding, name_or_file);
}

void ptc_options_set_workload(ptc_options *options, const char *list_or_file) {
    set_text(options, &options->workload, list_or_file);
}

void ptc_options_set_failures(ptc_options *options, const char *list) {
    set_text(options, &options->failures, list);
}

void ptc_options_set_direct(ptc_options *options, bool direct) {
    options->settings.mode = direct ? PTC_MODE_DIRECT : PTC_MODE_ROUTED;
}

void ptc_options_set_chunk(ptc_options *options, int64_t bytes) {
    options->settings.chunk_bytes = bytes;
}

void ptc_options_set_timeout(ptc_options *options, double seconds) {
    options->settings.timeout_s = seconds;
}

void ptc_options_set_clock(ptc_options *options, const char *name) {
    set_text(options, &options->clock, name);
}

void ptc_options_set_links(ptc_options *options, double latency_us, double bandwidth_bytes_us,
                           double overhead_us) {
    options->settings.figures = (ptc_link_figures){.latency_us = latency_us,
                                                   .bandwidth_bytes_us = bandwidth_bytes_us,
                                                   .overhead_us = overhead_us};
    options->has_links = true;
}

void ptc_options_set_compute(ptc_options *options, double factor) {
    options->settings.compute = factor;
}

static ptc_status interpret(MPI_Comm comm, ptc_options *options, ptc_error *error) {
    int rank;
    MPI_Comm_rank(comm, &rank);
    if (rank > 0) {
        return PTC_OK;
    }
    if (options->out_of_memory) {
        return PTC_FAIL_MEMORY(error);
    }
    if (options->clock) {
        size_t row;
        ptc_names names = {ptc_clock_names, sizeof(char *), PTC_CLOCK_COUNT};
        PTC_TRY(ptc_parse_name(options->clock, "clock", names, &row, error));
        options->settings.clock = (ptc_clock_kind)row;
    }
    return options->has_links ? ptc_figures_check(options->settings.figures, error) : PTC_OK;
}

/* A program built by smpicc brings SimGrid's MPI, which would abort on this library's handles. */
static bool is_under_smpirun(void) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    MPI_Get_library_version(version, &(int){0});
    return strncmp(version, "SMPI", strlen("SMPI")) == 0;
}

ptc_status ptc_runtime_create(MPI_Comm comm, const ptc_options *options, ptc_runtime **runtime,
                              ptc_error *error) {
    PTC_USE_C_LOCALE;
    *runtime = NULL;
    int started, ended, is_inter = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (!started || ended) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "a runtime needs MPI: call MPI_Init first");
    }
    if (!PTC_IS_SIMULATED && is_under_smpirun()) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "this library is for real ranks; build the program with ptcube cc in place "
                        "of smpicc, and start it with ptcube run --simulate");
    }
    if (comm == MPI_COMM_NULL || MPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS || is_inter) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "a runtime needs an intracommunicator");
    }
    ptc_options chosen = options ? *options : defaults;
    ptc_error reason = {""}; /* rank 0 may have no use for the message that the others want */
    ptc_status status = ptc_agree(comm, interpret(comm, &chosen, &reason), &reason);
    if (status != PTC_OK) {
        return PTC_FAIL(error, status, "%s", reason.message);
    }
    MPI_Bcast(&chosen.settings, sizeof chosen.settings, MPI_BYTE, 0, comm);
    ptc_tuning tuning = PTC_TUNING_DEFAULT;
    tuning.workload = chosen.workload;
    if (chosen.workload && chosen.has_links) {
        tuning.figures = chosen.settings.figures;
    }
    ptc_embedding_request request = {.machine = chosen.machine,
                                     .guest = chosen.guest,
                                     .embedding = chosen.embedding,
                                     .failures = chosen.failures,
                                     .tuning = &tuning};
    ptc_embedding *embedding;
    PTC_TRY(ptc_embedding_share(comm, &request,
                                ptc_settings_use_engine(&chosen.settings) ? PTC_ALL_VERTICES : 0,
                                &embedding, error));
    status = ptc_runtime_attach(comm, embedding, &chosen.settings, runtime, error);
    if (*runtime) {
        (*runtime)->owned_embedding = embedding;
        if ((*runtime)->live) {
            ptc_live_start(*runtime);
        }
    } else {
        ptc_embedding_unshare(comm, embedding);
    }
    return status;
}
