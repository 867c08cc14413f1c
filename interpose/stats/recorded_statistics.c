#include "recorded_statistics.h"

#include "engine_statistics.h"
#include "failure.h"
#include "files.h"
#include "graph_files/statistics_file.h"
#include "model/predict.h"
#include "ptrec/file.h"
#include "replay.h"

#include <math.h>

static ptc_status open_ptrec(const char *path, const ptc_format_options *options,
                             ptc_recording **recording, ptc_error *error) {
    (void)options;
    if (!ptc_path_ends_in(path, ".ptrec")) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "a program's ranks cannot read '%.500s'; make a .ptrec of it with ptcube "
                        "convert",
                        path);
    }
    return ptc_ptrec_open(path, recording, error);
}

/* The algorithms know only whether they run on a whole hp, or on a cube. */
static ptc_status embed_in_itself(const ptc_network *guest, int32_t ranks,
                                  ptc_embedding **embedding, ptc_error *error) {
    char cube[32];
    snprintf(cube, sizeof cube, "cube:%d", ranks > 2 ? ilogb(ranks - 1) + 1 : 1);
    const bool is_hp = guest && guest->kind == PTC_NETWORK_HP && guest->node_count == ranks;
    const char *spec = is_hp ? guest->spec : cube;
    const ptc_embedding_request request = {
        .machine = spec, .guest = spec, .embedding = "rank-order"};
    return ptc_embedding_build(&request, embedding, error);
}

static ptc_status summarise(const ptc_recording *recording, const ptc_network *guest,
                            json_t **document, ptc_error *error) {
    ptc_embedding *embedding = NULL;
    PTC_TRY(embed_in_itself(guest, ptc_recording_ranks(recording), &embedding, error));
    const ptc_replay replay = {.setup.model = {.embedding = embedding,
                                               .figures = PTC_LINK_FIGURES_DEFAULT,
                                               .direct = true}};
    const ptc_status status =
        ptc_statistics_of_replay(replay, recording, PTC_CLOCK_VIRTUAL, 0, true, document, error);
    ptc_embedding_destroy(embedding);
    return status;
}

static ptc_status time_replay(const ptc_recording *recording, const ptc_model *model,
                              const ptc_tuning *tuning, ptc_prediction *prediction,
                              ptc_error *error) {
    ptc_replay replay = {.setup = {*model, .compute = 1}};
    if (tuning && tuning->replay) {
        replay = *tuning->replay;
        replay.setup.model.embedding = model->embedding;
        replay.setup.model.figures = model->figures;
    }
    const ptc_status status = ptc_replay_run(&replay, recording, error);
    if (status == PTC_OK) {
        const ptc_engine_totals totals = ptc_engine_total(replay.engine);
        *prediction = (ptc_prediction){(double)totals.elapsed_ps / PTC_PS_A_US,
                                       .transfers = totals.transfers};
    }
    ptc_replay_release(&replay);
    return status;
}

void ptc_statistics_accept_recordings(ptc_recording_opener *opener) {
    static ptc_replayer replayer = {open_ptrec, summarise, time_replay, ptc_recording_close};
    replayer.open = opener ? opener : replayer.open;
    ptc_installed_replayer = &replayer;
}

ptc_status ptc_statistics_of_replay(ptc_replay replay, const ptc_recording *recording,
                                    ptc_clock_kind clock, uint64_t seed, bool with_tables,
                                    json_t **document, ptc_error *error) {
    ptc_engine_run_facts facts = {.setup = &replay.setup,
                                  .rules = &replay.rules,
                                  .program = ptc_recording_about(recording)->program,
                                  .clock = clock,
                                  .seed = seed,
                                  .wall_s = NAN};
    replay.rules.chose = ptc_collective_rows_count;
    replay.rules.context = &facts.collectives;
    ptc_statistics statistics = {0};
    ptc_status status = ptc_replay_run(&replay, recording, error);
    facts.engine = replay.engine;
    status = status == PTC_OK ? ptc_statistics_of_engine(&facts, &statistics, error) : status;
    if (status == PTC_OK && with_tables) {
        status =
            ptc_statistics_add_tables(statistics.record, statistics.pairs, statistics.links, error);
    }
    *document = status == PTC_OK ? json_incref(statistics.record) : NULL;
    ptc_statistics_release(&statistics);
    ptc_replay_release(&replay);
    free(facts.collectives.rows);
    return status;
}
