/* Hypercube quicksort. From the highest dimension down, each subcube takes the weighted median of
 * its members' medians as its pivot, and neighbours trade the keys on the wrong side of it. A
 * follower first hands its keys to its leader, and a Petersen module is finished by its sorting
 * network. Members end with unequal blocks, which are rebalanced. Cost: d trades of n / 2, each
 * after an allgather of medians. */
#include "patterns/costs.h"
#include "patterns/pieces.h"
#include "rows.h"
#include "sort/rebalance.h"
#include "sort/sorting_network.h"

#include <stdlib.h>

typedef struct median {
    int64_t key, weight;
} median;

typedef struct quicksort {
    ptc_local_keys local;
    ptc_shape shape;
    int32_t dimension; /* the next to split; one above the cube's while a pair folds */
    enum { STARTING, VOTING, ANNOUNCING, TRADING } phase;
    ptc_place medians;
    ptc_key_range given;
    int64_t expected;
    ptc_sorting_network network;
    ptc_rebalance rebalance;
    int64_t table[];
} quicksort;

static ptc_shape subcube_of(const ptc_shape *shape, int32_t dimensions) {
    ptc_shape subcube = *shape;
    subcube.dimensions = dimensions;
    subcube.mate = PTC_NONE;
    return subcube;
}

static void share_medians(quicksort *sort) {
    ptc_local_keys *local = &sort->local;
    ptc_pieces pieces = {.shape = subcube_of(&sort->shape, sort->dimension + 1),
                         .vector = sort->medians,
                         .item_bytes = sizeof(median)};
    pieces.items = ptc_shape_cube_members(&pieces.shape);
    ptc_keys keys = ptc_local_keys_view(local);
    *(median *)ptc_local_keys_at(local, ptc_pieces_own(&pieces).place) =
        (median){keys.count > 0 ? ptc_key_at(keys, keys.count / 2) : 0, keys.count};
    ptc_pieces_double(local->schedule, &pieces, false);
}

static int compare_medians(const void *one, const void *other) {
    int64_t left = ((const median *)one)->key, right = ((const median *)other)->key;
    return (left > right) - (left < right);
}

static int64_t choose_pivot(const quicksort *sort) {
    median *medians = ptc_local_keys_at(&sort->local, sort->medians);
    int32_t count = sort->shape.width << (sort->dimension + 1);
    qsort(medians, (size_t)count, sizeof *medians, compare_medians);
    int32_t low = 0, high = count - 1;
    for (int64_t balance = 0; low < high;) {
        bool rises = balance + medians[low].weight <= medians[high].weight;
        balance += rises ? medians[low++].weight : -medians[high--].weight;
    }
    return medians[low].key;
}

/* Keys that equal the pivot may go either way, so they go towards an even split. */
static int64_t count_lower(ptc_keys keys, int64_t pivot) {
    int64_t low = 0, high = keys.count;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        int64_t key = ptc_key_at(keys, middle);
        if (key < pivot || (key == pivot && middle < keys.count / 2)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static ptc_key_range choose_given(const quicksort *sort, int32_t peer) {
    int64_t count = sort->local.count;
    if (peer == sort->shape.mate) {
        return (ptc_key_range){0, sort->shape.follows ? count : 0};
    }
    int64_t lower = count_lower(ptc_local_keys_view(&sort->local), choose_pivot(sort));
    return peer < sort->shape.member ? (ptc_key_range){0, lower}
                                     : (ptc_key_range){lower, count - lower};
}

static bool split(quicksort *sort) {
    ptc_local_keys *local = &sort->local;
    bool folds = sort->dimension == sort->shape.dimensions;
    int32_t peer = folds ? sort->shape.mate : ptc_shape_across(&sort->shape, sort->dimension);
    switch (sort->phase++) {
    case STARTING:
        if (!folds) {
            share_medians(sort);
        }
        return false;
    case VOTING:
        sort->given = choose_given(sort, peer);
        *(int64_t *)ptc_local_keys_at(local, local->note_out) = sort->given.count;
        ptc_local_keys_swap_notes(local, peer, sizeof(int64_t));
        return false;
    case ANNOUNCING:
        sort->expected = *(int64_t *)ptc_local_keys_at(local, local->note_in);
        ptc_local_keys_trade(local, peer, sort->given, sort->expected);
        return false;
    default:
        ptc_local_keys_replace(local, sort->given, local->inbox.place, sort->expected);
        sort->phase = STARTING;
        return true;
    }
}

static bool begin(quicksort *sort, const ptc_problem *problem, ptc_schedule *schedule) {
    sort->shape = ptc_shape_of(problem);
    sort->dimension = sort->shape.dimensions - (sort->shape.mate == PTC_NONE);
    sort->phase = STARTING;
    sort->medians = ptc_schedule_reserve(schedule, problem->size * (int64_t)sizeof(median));
    sort->rebalance = (ptc_rebalance){0};
    if (problem->petersen) {
        ptc_shape module = subcube_of(&sort->shape, 0);
        ptc_sorting_network_init(&sort->network, &module);
        ptc_sorting_network_add_module(&sort->network, false, false);
    }
    return ptc_local_keys_begin(&sort->local, problem, &ptc_fast_kernels, schedule);
}

static bool advance(quicksort *sort, const ptc_problem *problem) {
    while (sort->dimension >= 0) {
        if (!split(sort)) {
            return false;
        }
        sort->dimension = sort->shape.follows ? -1 : sort->dimension - 1;
    }
    return (!problem->petersen || ptc_sorting_network_advance(&sort->network, &sort->local)) &&
           ptc_rebalance_advance(&sort->rebalance, &sort->local, problem, sort->table);
}

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    quicksort *sort =
        ptc_schedule_state(schedule, (int64_t)sizeof *sort + ptc_rebalance_table_bytes(problem));
    if (!sort || (schedule->stage == 0 && !begin(sort, problem, schedule))) {
        return;
    }
    schedule->more = !advance(sort, problem);
    if (!schedule->more && !schedule->failed) {
        ptc_local_keys_end(&sort->local);
    }
}

static ptc_cost cost(const ptc_problem *problem, const ptc_cost_terms *terms) {
    ptc_shape shape = ptc_shape_of(problem);
    double members = ptc_shape_cube_members(&shape);
    double bytes = (double)problem->bytes * problem->size / members;
    ptc_cost total = {0};
    ptc_cost_add_round(&total, terms, 2.0 * shape.pairs, 1, sizeof(int64_t));
    ptc_cost_add_round(&total, terms, shape.pairs, 1, (double)problem->bytes);
    for (int32_t dimensions = 0; dimensions <= shape.dimensions; dimensions++) {
        ptc_shape subcube = subcube_of(&shape, dimensions);
        subcube.pairs = 0;
        ptc_cost each = {0};
        if (dimensions > 0) {
            ptc_pieces_doubling_cost(&each, terms, &subcube,
                                     (double)sizeof(median) * ptc_shape_cube_members(&subcube));
            ptc_cost_add_round(&total, terms, members, 1, sizeof(int64_t));
            ptc_cost_add_round(&total, terms, members, 1, bytes / 2);
            total.combined_bytes += PTC_MERGING_EFFORT * bytes;
        } else if (problem->petersen) {
            each = ptc_sorting_network_cost(terms, &subcube);
            ptc_sorting_network_module_cost(&total, terms, problem, false);
        }
        ptc_cost_add(&total, each, members / ptc_shape_cube_members(&subcube));
    }
    ptc_rebalance_cost(&total, terms, problem);
    return total;
}

const ptc_algorithm ptc_sort_quicksort = {
    PTC_SORT,       "quicksort",  "a pivot for each dimension; for long blocks",
    .build = build, .cost = cost, .most_predicted_members = 1280};
