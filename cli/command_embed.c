/* ptcube embed: builds an embedding and measures it. */
#include "command.h"
#include "common_options.h"
#include "document.h"
#include "embedding_record.h"
#include "failure.h"
#include "messages.h"

static const ptc_column measure_columns[] = {
    {"machine", "machine", 0},       {"failures", "failed", 0},
    {"guest", "guest", 0},           {"embedding", "embedding", 0},
    {"dilation", "dilation", 0},     {"mean_dilation", "mean dilation", 3},
    {"congestion", "congestion", 0}, {"round_congestion", "round congestion", 0},
    {"expansion", "expansion", 3}};

static ptc_status embed(int argc, char **argv, ptc_error *error) {
    static const ptc_usage usage = {.name = "ptcube embed",
                                    .doc = "Build and measure an embedding."};
    ptc_tuning tuning = PTC_TUNING_DEFAULT;
    ptc_embedding_request request = {.tuning = &tuning};
    ptc_output output = {0};
    const ptc_option_group groups[] = {ptc_embedding_options(&request), ptc_tuning_options(&tuning),
                                       ptc_link_options(&tuning.figures),
                                       ptc_output_options(&output)};
    ptc_operands operands;
    PTC_TRY(ptc_options_parse(&usage, groups, PTC_LENGTH(groups), argc, argv, &operands, error));
    if (operands.answered) {
        return PTC_OK;
    }
    PTC_TRY(ptc_output_check(&output, error));
    ptc_embedding *embedding = NULL;
    PTC_TRY(ptc_embedding_build(&request, &embedding, error));
    ptc_measures measures = {0};
    json_t *document = ptc_document_create();
    ptc_status status = ptc_embedding_measure(embedding, &measures, error);
    if (status == PTC_OK) {
        status = ptc_record_networks(document, embedding->machine, embedding->guest, error);
    }
    if (status == PTC_OK) {
        status = ptc_record_embedding(document, embedding, &measures, &tuning, error);
    }
    if (status == PTC_OK) {
        const ptc_table table = {NULL, document, measure_columns, PTC_LENGTH(measure_columns),
                                 true};
        status = ptc_output_write(&output, &(ptc_view){document, &table, 1, 0}, error);
    }
    json_decref(document);
    ptc_measures_release(&measures);
    ptc_embedding_destroy(embedding);
    return status;
}

static int run(int argc, char **argv) {
    ptc_error error;
    return ptc_conclude("ptcube embed", embed(argc, argv, &error), &error);
}

const ptc_command ptc_command_embed = {"embed", "Build an embedding and measure it", run};
