/* `tuned`: the best, on the objective, of the closed forms and a greedy placement. */
#include "allocate.h"
#include "balanced_routes.h"
#include "failure.h"
#include "methods.h"
#include "nearby.h"

enum { MAX_RIVAL_GREEDY_VERTICES = 4096 };

/* Puts a vertex on the free node nearest to `origin`. */
static ptc_node take_nearest(ptc_nearby *search, bool *is_free, ptc_node origin) {
    ptc_nearby_start(search, origin);
    ptc_node node = ptc_nearby_step(search);
    while (!is_free[node]) {
        node = ptc_nearby_step(search);
    }
    is_free[node] = false;
    return node;
}

/* Goes through the guest breadth first, and puts each vertex near the one that led to it. */
static void place_near_neighbours(ptc_embedding *embedding, ptc_nearby *search, bool *is_free,
                                  ptc_vertex *queue) {
    const ptc_network *guest = embedding->guest;
    ptc_node *placement = embedding->placement;
    for (ptc_vertex vertex = 0; vertex < guest->node_count; vertex++) {
        placement[vertex] = PTC_NONE;
    }
    ptc_node first_free = 0;
    for (ptc_vertex first = 0; first < guest->node_count; first++) {
        if (placement[first] != PTC_NONE) {
            continue;
        }
        while (!is_free[first_free]) {
            first_free++;
        }
        placement[first] = take_nearest(search, is_free, first_free);
        queue[0] = first;
        for (int32_t done = 0, reached = 1; done < reached; done++) {
            ptc_vertex at = queue[done];
            for (ptc_arc arc = guest->first_arc[at]; arc < guest->first_arc[at + 1]; arc++) {
                if (placement[guest->arc_head[arc]] == PTC_NONE) {
                    placement[guest->arc_head[arc]] = take_nearest(search, is_free, placement[at]);
                    queue[reached++] = guest->arc_head[arc];
                }
            }
        }
    }
}

static ptc_status build_greedy(ptc_embedding *embedding, ptc_error *error) {
    bool *is_free = ptc_allocate(embedding->machine->node_count, sizeof *is_free);
    ptc_vertex *queue = ptc_allocate(embedding->guest->node_count, sizeof *queue);
    ptc_nearby search = {0};
    ptc_status status = is_free && queue ? ptc_nearby_create(embedding->machine, &search, error)
                                         : PTC_FAIL_MEMORY(error);
    if (status == PTC_OK) {
        status = ptc_machine_usable_nodes(embedding->machine, embedding->guest, is_free, error);
    }
    if (status == PTC_OK) {
        place_near_neighbours(embedding, &search, is_free, queue);
        status = ptc_embedding_route(embedding, error);
    }
    ptc_nearby_release(&search);
    free(queue);
    free(is_free);
    return status;
}

static double score(const ptc_measures *measures, const ptc_tuning *tuning) {
    double time_us = 0;
    for (int32_t round = 0; round < measures->round_count; round++) {
        time_us += ptc_cost_round_us(&tuning->figures, measures->rounds[round].dilation,
                                     measures->rounds[round].congestion, tuning->message_bytes);
    }
    return tuning->objective == PTC_OBJECTIVE_DILATION     ? measures->dilation
           : tuning->objective == PTC_OBJECTIVE_MEAN       ? measures->mean_dilation
           : tuning->objective == PTC_OBJECTIVE_CONGESTION ? measures->congestion
                                                           : time_us;
}

/* Builds one closed form, or the greedy placement if `method` is NULL, and keeps it if it wins. */
static ptc_status try_candidate(const ptc_method *method, const ptc_tuning *tuning,
                                ptc_embedding *best, double *best_score, ptc_error *error) {
    ptc_embedding trial = *best;
    trial.placement = ptc_allocate(best->guest->node_count, sizeof *trial.placement);
    trial.route_start = ptc_allocate(best->guest->link_count + 1, sizeof *trial.route_start);
    trial.route_nodes = NULL;
    ptc_measures measures = {0};
    ptc_status status = trial.placement && trial.route_start ? PTC_OK : PTC_FAIL_MEMORY(error);
    if (status == PTC_OK && method) {
        status = ptc_method_place(method, best->machine, best->guest, trial.placement, error);
    }
    if (status == PTC_OK) {
        status = method ? method->build(&trial, tuning, error) : build_greedy(&trial, error);
    }
    if (status == PTC_OK) {
        status = ptc_embedding_measure(&trial, &measures, error);
    }
    if (status == PTC_OK && (!best->route_nodes || score(&measures, tuning) < *best_score)) {
        *best_score = score(&measures, tuning);
        ptc_embedding beaten = *best;
        *best = trial;
        trial = beaten;
    }
    ptc_measures_release(&measures);
    free(trial.placement);
    free(trial.route_start);
    free(trial.route_nodes);
    return status;
}

static ptc_status build(ptc_embedding *embedding, const ptc_tuning *tuning, ptc_error *error) {
    double best_score = 0;
    for (const ptc_method *const *method = ptc_methods; *method; method++) {
        if ((*method)->place &&
            ptc_method_applies(*method, embedding->machine, embedding->guest, NULL) == PTC_OK) {
            PTC_TRY(try_candidate(*method, tuning, embedding, &best_score, error));
        }
    }
    if (embedding->route_nodes && embedding->guest->node_count > MAX_RIVAL_GREEDY_VERTICES) {
        return PTC_OK;
    }
    return try_candidate(NULL, tuning, embedding, &best_score, error);
}

const ptc_method ptc_tuned_method = {
    .name = "tuned",
    .summary = "a search for placement and routes, for any guest that fits",
    .build = build,
};
