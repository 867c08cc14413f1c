/* From the lists of machines, embeddings, links and variants to the rows of a cost table. */
#include "rows.h"

#include "allocate.h"
#include "best/best.h"
#include "document.h"
#include "failure.h"
#include "heading.h"
#include "launch/simulator.h"

#include <math.h>
#include <string.h>

static size_t choice_count(const ptc_command_line *list) {
    return list->count > 0 ? list->count : 1;
}

static ptc_embedding_request pair_of(const ptc_cost_request *request, size_t machine,
                                     size_t embedding) {
    ptc_embedding_request pair = request->settings.request;
    pair.machine = request->machines.count ? request->machines.words[machine] : pair.machine;
    pair.embedding =
        request->embeddings.count ? request->embeddings.words[embedding] : pair.embedding;
    return pair;
}

/* Keeps the smaller of the guest so far and the one that this pair would have. */
static ptc_status offer_guest(ptc_run_settings settings, char **spec, int32_t *vertices,
                              ptc_error *error) {
    settings.request.tuning = &settings.tuning;
    PTC_TRY(ptc_run_settings_fit_guest(&settings, error));
    ptc_network *machine, *guest;
    PTC_TRY(ptc_embedding_networks(&settings.request, &machine, &guest, error));
    const bool smaller = guest->node_count < *vertices;
    if (smaller) {
        *vertices = guest->node_count;
        free(*spec);
        *spec = strdup(guest->spec);
    }
    ptc_network_destroy(machine);
    ptc_network_destroy(guest);
    return smaller && !*spec ? PTC_FAIL_MEMORY(error) : PTC_OK;
}

/* The guest that all the pairs would run under these failures. The caller frees *spec. */
static ptc_status choose_guest(const ptc_cost_request *request, const char *failures, char **spec,
                               ptc_error *error) {
    const size_t embeddings = choice_count(&request->embeddings);
    int32_t vertices = INT32_MAX;
    ptc_status status = PTC_OK;
    for (size_t i = 0; i < choice_count(&request->machines) * embeddings; i++) {
        ptc_run_settings settings = request->settings;
        settings.request = pair_of(request, i / embeddings, i % embeddings);
        settings.request.failures = failures;
        status = offer_guest(settings, spec, &vertices, error);
    }
    return *spec ? PTC_OK : status;
}

/* The runs are given their guest by name, so they cannot tell that a fault has changed it. */
static ptc_status note_changed_guest(const ptc_cost_request *request, ptc_cost_table *table,
                                     ptc_error *error) {
    char *usual = NULL;
    ptc_status status = choose_guest(request, NULL, &usual, error);
    if (usual) {
        status = ptc_heading_note_guest(table->document, usual, table->guest, error);
    }
    free(usual);
    return status;
}

static ptc_status add_row(ptc_cost_table *table, ptc_run_variant variant, int64_t direct,
                          ptc_error *error) {
    if (!PTC_GROW(table->rows, table->capacity, table->count)) {
        return PTC_FAIL_MEMORY(error);
    }
    table->rows[table->count++] =
        (ptc_cost_row){table->setup_count - 1, variant, direct, .communication_seconds = NAN};
    return PTC_OK;
}

/* Builds the embedding without its search, to learn quickly whether it applies. A program that will
 * be recorded is its own workload, so until then `tuned` stands in for `best`. */
static ptc_status try_pair(const ptc_cost_request *request, const char *guest, size_t machine,
                           size_t embedding, ptc_embedding **built, ptc_error *error) {
    ptc_embedding_request pair = pair_of(request, machine, embedding);
    ptc_tuning hasty = *pair.tuning;
    hasty.effort_steps = 1;
    pair.tuning = &hasty;
    pair.guest = guest;
    if (ptc_request_is_for_best(&pair) && !hasty.workload && !request->live) {
        pair.embedding = "tuned";
    }
    return ptc_embedding_make(&pair, built, error);
}

static bool applies(const ptc_cost_request *request, const char *guest, size_t machine,
                    size_t embedding) {
    ptc_embedding *built = NULL;
    const bool made = try_pair(request, guest, machine, embedding, &built, NULL) == PTC_OK;
    ptc_embedding_destroy(built);
    return made;
}

/* An embedding may suit only some of the machines. One that suits none is a mistake, and so is a
 * machine that none suits. */
static bool applies_elsewhere(const ptc_cost_request *request, const char *guest, size_t machine,
                              size_t embedding) {
    bool on_machine = false, of_embedding = false;
    for (size_t i = 0; !on_machine && i < choice_count(&request->embeddings); i++) {
        on_machine = applies(request, guest, machine, i);
    }
    for (size_t i = 0; !of_embedding && i < choice_count(&request->machines); i++) {
        of_embedding = applies(request, guest, i, embedding);
    }
    return on_machine && of_embedding;
}

static bool is_direct_for(const ptc_cost_table *table, const ptc_cost_row *row,
                          const ptc_link_figures *figures) {
    const ptc_link_figures *own = &table->setups[row->setup].figures;
    return row->variant == PTC_RUN_DIRECT && own->latency_us == figures->latency_us &&
           own->bandwidth_bytes_us == figures->bandwidth_bytes_us;
}

static ptc_status add_setup(const ptc_cost_request *request, ptc_cost_setup setup,
                            ptc_cost_table *table, ptc_error *error) {
    if (!PTC_GROW(table->setups, table->setup_capacity, table->setup_count)) {
        return PTC_FAIL_MEMORY(error);
    }
    table->setups[table->setup_count++] = setup;
    int64_t direct = 0;
    while (direct < table->count && !is_direct_for(table, &table->rows[direct], &setup.figures)) {
        direct++;
    }
    PTC_TRY(direct < table->count ? PTC_OK : add_row(table, PTC_RUN_DIRECT, direct, error));
    /* The direct time does not depend on the machine, so the smallest serves. */
    if (setup.nodes < table->setups[table->rows[direct].setup].nodes) {
        table->rows[direct].setup = table->setup_count - 1;
    }
    for (ptc_run_variant variant = 0; variant < PTC_LENGTH(request->variants); variant++) {
        if (request->variants[variant] && variant != PTC_RUN_DIRECT) {
            PTC_TRY(add_row(table, variant, direct, error));
        }
    }
    return PTC_OK;
}

static ptc_status add_pair(const ptc_cost_request *request, int32_t links, size_t machine,
                           size_t embedding, ptc_cost_table *table, ptc_error *error) {
    const ptc_embedding_request pair = pair_of(request, machine, embedding);
    const char *const outputs[] = {request->output.path, request->settings.stats_path};
    PTC_TRY(ptc_request_check_outputs(&pair, outputs, PTC_LENGTH(outputs), error));
    ptc_embedding *built = NULL;
    const ptc_status status = try_pair(request, table->guest, machine, embedding, &built, error);
    if (status == PTC_ERR_INPUT && applies_elsewhere(request, table->guest, machine, embedding)) {
        const ptc_error reason = *error;
        return links > 0 ? PTC_OK
                         : ptc_document_note(table->document, error, "%s on %s is left out: %s.",
                                             pair.embedding, pair.machine, reason.message);
    }
    PTC_TRY(status);
    const ptc_cost_setup setup = {
        pair.machine, pair.embedding,
        ptc_link_lists_at(&request->links, links, pair.tuning->figures, built->machine),
        .nodes = built->machine->node_count};
    table->ranks =
        request->settings.ranks ? (int32_t)request->settings.ranks : built->guest->node_count;
    ptc_embedding_destroy(built);
    if (ptc_cost_is_on_wall_clock(request)) {
        PTC_TRY(ptc_launcher_check(&request->launcher, setup.nodes, error));
    }
    return add_setup(request, setup, table, error);
}

/* This comes before the embeddings, which for so many ranks would take minutes. */
static ptc_status check_ranks(const ptc_cost_request *request, const char *guest,
                              ptc_error *error) {
    if (request->of_recordings || request->settings.ranks) {
        return PTC_OK;
    }
    return request->simulate
               ? ptc_simulation_check_spec(guest, &request->launcher, error)
               : ptc_launcher_check(&request->launcher, ptc_spec_node_count(guest), error);
}

ptc_status ptc_cost_table_plan(const ptc_cost_request *request, ptc_cost_table *table,
                               ptc_error *error) {
    const size_t embeddings = choice_count(&request->embeddings);
    const size_t pairs = choice_count(&request->machines) * embeddings;
    const char *failures = request->settings.request.failures;
    PTC_TRY(choose_guest(request, failures, &table->guest, error));
    PTC_TRY(check_ranks(request, table->guest, error));
    table->document = ptc_document_create();
    PTC_TRY(ptc_document_add(table->document, error, "{s:s, s:[]}", "kind", "cost", "notes"));
    PTC_TRY(failures ? note_changed_guest(request, table, error) : PTC_OK);
    for (int32_t links = 0; links < ptc_link_lists_count(&request->links); links++) {
        for (size_t i = 0; i < pairs; i++) {
            PTC_TRY(add_pair(request, links, i / embeddings, i % embeddings, table, error));
        }
    }
    return PTC_OK;
}

void ptc_cost_table_release(ptc_cost_table *table) {
    for (int64_t i = 0; i < table->count; i++) {
        json_decref(table->rows[i].statistics);
    }
    for (int64_t i = 0; i < table->setup_count; i++) {
        ptc_embedding_destroy(table->setups[i].built);
    }
    free(table->rows);
    free(table->setups);
    free(table->guest);
    json_decref(table->document);
}

ptc_embedding_request ptc_cost_setup_request(const ptc_cost_request *request,
                                             const ptc_cost_table *table,
                                             const ptc_cost_setup *setup, ptc_tuning *tuning) {
    ptc_embedding_request pair = request->settings.request;
    pair.machine = setup->machine;
    pair.embedding = setup->embedding;
    pair.guest = table->guest;
    pair.tuning = tuning;
    *tuning = request->settings.tuning;
    tuning->figures = setup->figures;
    tuning->replay = &request->routed;
    if (!tuning->workload && ptc_request_is_for_best(&pair)) {
        tuning->workload = table->workload;
    }
    return pair;
}

bool ptc_cost_table_needs_workload(const ptc_cost_request *request, const ptc_cost_table *table) {
    bool best = false;
    for (int64_t i = 0; i < table->setup_count; i++) {
        best |= ptc_request_is_for_best(
            &(ptc_embedding_request){.embedding = table->setups[i].embedding});
    }
    return best && !request->settings.tuning.workload;
}

const ptc_algorithm *ptc_cost_row_algorithm(const ptc_cost_request *request,
                                            const ptc_cost_row *row, ptc_operation operation) {
    const ptc_algorithm *named = request->settings.algorithms[operation];
    return named && named->native && row->variant != PTC_RUN_NATIVE ? NULL : named;
}
