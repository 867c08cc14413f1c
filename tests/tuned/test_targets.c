/* The figures that `tuned` must reach. A quick test can afford only part of the default effort on
 * the larger machines; scripts/compare-scotch runs the whole table. */
#include "tuned_fixtures.h"

#include <stdio.h>

enum { DEFAULT_EFFORT = 0, MILLION = 1000000 };

static figures tune(const char *machine, ptc_objective objective, int64_t effort_steps) {
    return figures_of((ptc_embedding_request){.machine = machine},
                      tuning_for(objective, effort_steps));
}

/* The means are those of Scotch 7.0.3. */
static void each_objective_reaches_its_target(void) {
    static const struct {
        const char *machine;
        int32_t effort_steps, dilation, congestion;
        double scotch_mean;
    } rows[] = {{"pt:2x2", DEFAULT_EFFORT, 3, 4, 2.00},
                {"pt:4x4", 30 * MILLION, 4, 8, 2.73},
                {"pt:8x8", 60 * MILLION, 6, 13, 3.59}};
    for (size_t i = 0; i < PTC_LENGTH(rows); i++) {
        const char *machine = rows[i].machine;
        int64_t effort = rows[i].effort_steps;
        CU_ASSERT(tune(machine, PTC_OBJECTIVE_DILATION, effort).dilation <= rows[i].dilation);
        CU_ASSERT(tune(machine, PTC_OBJECTIVE_CONGESTION, effort).congestion <= rows[i].congestion);
        CU_ASSERT(tune(machine, PTC_OBJECTIVE_MEAN, effort / 4).mean_dilation <
                  rows[i].scotch_mean);
    }
}

static void the_exchange_is_three_times_faster_than_the_papers(void) {
    figures paper = figures_of((ptc_embedding_request){.machine = "pt:8x8", .embedding = "paper"},
                               PTC_TUNING_DEFAULT);
    CU_ASSERT(3 * tune("pt:8x8", PTC_OBJECTIVE_TIME, 40 * (int64_t)MILLION).exchange_us <
              paper.exchange_us);
}

static void time_follows_the_message_size(void) {
    ptc_embedding_request request = {.machine = "pt:4x4"};
    ptc_tuning tuning = tuning_for(PTC_OBJECTIVE_TIME, 10 * (int64_t)MILLION);
    figures for_large = figures_of(request, tuning);
    tuning.message_bytes = 8;
    figures for_small = figures_of(request, tuning);
    CU_ASSERT(for_small.mean_dilation < for_large.mean_dilation);
    CU_ASSERT(for_large.round_congestion < for_small.round_congestion);
}

/* No closed form fills these. They must do at least as well as the next size of the table. */
static void other_sizes_come_out_as_well(void) {
    enum { EFFORT = 20 * MILLION };
    CU_ASSERT(tune("pt:3x5", PTC_OBJECTIVE_DILATION, EFFORT).dilation <= 4);
    CU_ASSERT(tune("pt:3x5", PTC_OBJECTIVE_CONGESTION, EFFORT).congestion <= 6);
    CU_ASSERT(tune("pt:6x6", PTC_OBJECTIVE_DILATION, EFFORT).dilation <= 6);
    CU_ASSERT(tune("pt:6x6", PTC_OBJECTIVE_CONGESTION, EFFORT).congestion <= 13);
}

static void detours_relieve_a_controller(void) {
    figures standard =
        figures_of((ptc_embedding_request){.machine = "xcube:3,2", .embedding = "standard"},
                   PTC_TUNING_DEFAULT);
    CU_ASSERT_EQUAL(standard.round_congestion, 8);
    CU_ASSERT(tune("xcube:3,2", PTC_OBJECTIVE_TIME, 10 * (int64_t)MILLION).round_congestion <= 4);
}

/* Heavy traffic between the cells of a 6 x 6 torus, whose ranks are scattered, and light traffic
 * between consecutive ranks. */
static void write_stencil(const char *path) {
    FILE *stream = fopen(path, "w");
    REQUIRE(stream != NULL);
    fputs("{\"format_version\": 1, \"ranks\": 36, \"traffic\": [", stream);
    for (int cell = 0; cell < 36; cell++) {
        const int neighbours[] = {cell / 6 * 6 + (cell + 1) % 6, (cell + 6) % 36};
        for (int i = 0; i < 2; i++) {
            fprintf(stream, "{\"from\": %d, \"to\": %d, \"bytes\": 1000000},",
                    (cell + 1) * 17 % 37 - 1, (neighbours[i] + 1) * 17 % 37 - 1);
        }
        fprintf(stream, "{\"from\": %d, \"to\": %d, \"bytes\": 8}%s", cell, (cell + 1) % 36,
                cell < 35 ? "," : "]}");
    }
    fclose(stream);
}

static void heavy_edges_become_links(void) {
    write_stencil("stencil.json");
    figures found =
        figures_of((ptc_embedding_request){.machine = "torus:6x6", .guest = "file:stencil.json"},
                   PTC_TUNING_DEFAULT);
    CU_ASSERT(found.hop_bytes < 73 * MILLION); /* 72 heavy edges of one hop */
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(each_objective_reaches_its_target),
                                      TEST_CASE(the_exchange_is_three_times_faster_than_the_papers),
                                      TEST_CASE(time_follows_the_message_size),
                                      TEST_CASE(other_sizes_come_out_as_well),
                                      TEST_CASE(detours_relieve_a_controller),
                                      TEST_CASE(heavy_edges_become_links)};
    return run_in_scratch_folder(argc, argv, cases, PTC_LENGTH(cases));
}
