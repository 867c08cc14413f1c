/* The public options, and starting a runtime from them. */
#include "runtime_state.h"

#include <stdlib.h>
#include <string.h>

struct ptc_options {
    char *machine, *guest, *embedding, *failures;
    ptc_settings settings;
    bool out_of_memory;
};

ptc_options *ptc_options_create(void) {
    return calloc(1, sizeof(ptc_options));
}

void ptc_options_destroy(ptc_options *options) {
    if (options) {
        free(options->machine);
        free(options->guest);
        free(options->embedding);
        free(options->failures);
        free(options);
    }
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

ptc_status ptc_runtime_create(MPI_Comm comm, const ptc_options *options, ptc_runtime **runtime,
                              ptc_error *error) {
    *runtime = NULL;
    int started, ended, is_inter = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (!started || ended) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "a runtime needs MPI: call MPI_Init first");
    }
    if (comm == MPI_COMM_NULL || MPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS || is_inter) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "a runtime needs an intracommunicator");
    }
    ptc_options chosen = options ? *options : (ptc_options){0};
    PTC_TRY(ptc_agree(comm, chosen.out_of_memory ? PTC_FAIL_MEMORY(error) : PTC_OK, error));
    MPI_Bcast(&chosen.settings, sizeof chosen.settings, MPI_BYTE, 0, comm);
    ptc_embedding_request request = {.machine = chosen.machine,
                                     .guest = chosen.guest,
                                     .embedding = chosen.embedding,
                                     .failures = chosen.failures};
    ptc_embedding *embedding;
    PTC_TRY(ptc_embedding_share(comm, &request, &embedding, error));
    ptc_status status = ptc_runtime_attach(comm, embedding, &chosen.settings, runtime, error);
    if (*runtime) {
        (*runtime)->owned_embedding = embedding;
    } else {
        ptc_embedding_unshare(comm, embedding);
    }
    return status;
}
