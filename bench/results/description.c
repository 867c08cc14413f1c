#include "description.h"

#include "document.h"
#include "failure.h"
#include "heading.h"
#include "messages.h"
#include "run/simulated_collectives.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static ptc_status describe_measures(json_t *document, const ptc_embedding *embedding,
                                    ptc_error *error) {
    ptc_measures measures;
    PTC_TRY(ptc_embedding_measure(embedding, &measures, error));
    ptc_status status = ptc_document_add(
        document, error, "{s:{s:i, s:f, s:i, s:i, s:f, s:o}}", "measures", "dilation",
        measures.dilation, "mean_dilation", measures.mean_dilation, "congestion",
        measures.congestion, "round_congestion", measures.round_congestion, "expansion",
        measures.expansion, "link_load",
        ptc_json_integers(measures.link_load, (size_t)embedding->machine->link_count));
    ptc_measures_release(&measures);
    return status;
}

/* What it takes to find the same embedding again, if this run searched for it. */
static json_t *mpi_version(void) {
    char text[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length;
    MPI_Get_library_version(text, &length);
    text[strcspn(text, "\n")] = '\0';
    return ptc_json_text(text);
}

static json_t *date(void) {
    struct timespec now = {0};
    struct tm calendar;
    char text[32];
    timespec_get(&now, TIME_UTC); /* SimGrid leaves this clock alone */
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now.tv_sec, &calendar));
    return json_string(text);
}

static ptc_status describe_environment(json_t *document, const ptc_session *session,
                                       ptc_error *error) {
    json_t *placement = ptc_session_has_relays(session)
                            ? ptc_placement_record(&session->placement, session->embedding->machine)
                            : json_object();
    json_array_extend(json_object_get(document, "notes"), json_object_get(placement, "notes"));
    json_object_del(placement, "notes");
    PTC_TRY(ptc_document_add(document, error, "{s:{s:s, s:s, s:s, s:o, s:o}}", "environment",
                             "ptcube", PTC_VERSION, "build", PTC_BUILD_TYPE, "compiler",
                             PTC_COMPILER, "mpi", mpi_version(), "date", date()));
    return json_object_update_new(json_object_get(document, "environment"), placement) == 0
               ? PTC_OK
               : PTC_FAIL_MEMORY(error);
}

static ptc_status qualify_times(json_t *document, const ptc_session *session, ptc_error *error) {
    const char *kind = PTC_IS_SIMULATED ? "simulated" : "virtual, on links of the stated figures";
    if (session->options->settings.compute > 0) {
        return ptc_document_note(document, error,
                                 "These times are %s. They include the arithmetic of reductions "
                                 "and local sorts, at %g times its CPU time on this host%s.",
                                 kind, session->options->settings.compute,
                                 PTC_IS_SIMULATED ? ", except in the mpi variant" : "");
    }
    if (!ptc_bench_is_on_wall_clock(session->options)) {
        return ptc_document_note(document, error,
                                 "These times are %s. They leave out computation, local sorting "
                                 "included.",
                                 kind);
    }
    if (!session->oversubscribed) {
        return PTC_OK;
    }
    ptc_warn(PTC_BENCH_NAME, "more ranks than cores: the times will show the scheduler");
    return ptc_document_note(
        document, error,
        "There were more ranks than cores, so these times show the scheduler "
        "more than the network. Use --clock virtual, --simulate, or a core for each rank.");
}

ptc_status ptc_describe_run(json_t *document, const ptc_session *session, ptc_error *error) {
    const ptc_embedding *embedding = session->embedding;
    PTC_TRY(ptc_document_add(document, error, "{s:[]}", "notes"));
    PTC_TRY(ptc_heading_add(document, embedding, error));
    PTC_TRY(ptc_document_add(document, error, "{s:i, s:b, s:b, s:b, s:[]}", "ranks", session->ranks,
                             "oversubscribed", session->oversubscribed, "simulated",
                             PTC_IS_SIMULATED, "complete", false, "results"));
    PTC_TRY(qualify_times(document, session, error));
    PTC_TRY(ptc_bench_options_describe(session->options, document, error));
    PTC_TRY(ptc_document_add(json_object_get(document, "settings"), error, "{s:s?}", "mpi_selector",
                             PTC_IS_SIMULATED ? getenv(PTC_SELECTOR_VARIABLE) : NULL));
    PTC_TRY(ptc_heading_add_tuning(json_object_get(document, "settings"),
                                   &session->options->request, session->embedding, error));
    PTC_TRY(describe_measures(document, embedding, error));
    return describe_environment(document, session, error);
}
