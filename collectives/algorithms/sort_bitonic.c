/* Batcher's bitonic sort, with a merge-split for each comparator. On hp a Petersen network stands
 * for the last comparators of each merge. Where p is no power of two, each merge starts by
 * mirroring its halves, so that all comparators point one way and missing members can be skipped.
 * Unequal blocks end packed to the front and are then rebalanced. Cost: d(d + 1) / 2 rounds. */
#include "rows.h"
#include "sort/rebalance.h"
#include "sort/sorting_network.h"

typedef struct bitonic {
    ptc_local_keys local;
    ptc_sorting_network network;
    ptc_rebalance rebalance;
    int64_t table[];
} bitonic;

static void add(ptc_sorting_network *network, int32_t peer, bool descending) {
    bool lower = (network->among.member < peer) != descending;
    network->comparators[network->count++] =
        (ptc_comparator){peer, lower ? PTC_KEEP_LOWER : PTC_KEEP_UPPER};
}

static void plan_on_edges(ptc_sorting_network *network) {
    const ptc_shape *shape = &network->among;
    for (int32_t merge = 0; merge <= shape->dimensions; merge++) {
        bool descending = (shape->module >> merge) & 1;
        for (int32_t dimension = merge - 1; dimension >= 0; dimension--) {
            add(network, ptc_shape_across(shape, dimension), descending);
        }
        if (ptc_shape_is_petersen(shape)) {
            ptc_sorting_network_add_module(network, merge > 0, descending);
        }
    }
}

static void plan_one_way(ptc_sorting_network *network, int32_t size) {
    for (int32_t half = 1; half < size; half *= 2) {
        for (int32_t bit = half; bit > 0; bit /= 2) {
            int32_t peer = network->among.member ^ (bit == half ? 2 * half - 1 : bit);
            if (peer < size) {
                add(network, peer, false);
            }
        }
    }
}

static void build_with(const ptc_key_kernels *kernels, const ptc_problem *problem,
                       ptc_schedule *schedule) {
    bitonic *sort =
        ptc_schedule_state(schedule, (int64_t)sizeof *sort + ptc_rebalance_table_bytes(problem));
    if (!sort) {
        return;
    }
    if (schedule->stage == 0) {
        if (!ptc_local_keys_begin(&sort->local, problem, kernels, schedule)) {
            return;
        }
        ptc_shape shape = ptc_shape_of(problem);
        ptc_sorting_network_init(&sort->network, &shape);
        if (shape.pairs == 0) {
            plan_on_edges(&sort->network);
        } else {
            plan_one_way(&sort->network, problem->size);
        }
        sort->rebalance = (ptc_rebalance){0};
    }
    schedule->more = !ptc_sorting_network_advance(&sort->network, &sort->local) ||
                     (!sort->network.even &&
                      !ptc_rebalance_advance(&sort->rebalance, &sort->local, problem, sort->table));
    if (!schedule->more && !schedule->failed) {
        ptc_local_keys_end(&sort->local);
    }
}

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    build_with(&ptc_fast_kernels, problem, schedule);
}

static void build_plain(const ptc_problem *problem, ptc_schedule *schedule) {
    build_with(&ptc_plain_kernels, problem, schedule);
}

static ptc_cost cost(const ptc_problem *problem, const ptc_cost_terms *terms) {
    ptc_shape shape = ptc_shape_of(problem);
    ptc_cost total = ptc_sorting_network_cost(terms, &shape);
    int32_t modules = problem->size / shape.width;
    for (int32_t merge = 0; merge <= ptc_bits_for(modules) && problem->bytes > 0; merge++) {
        for (int32_t dimension = 0; dimension < merge; dimension++) {
            ptc_merge_split_cost(&total, terms, problem,
                                 2.0 * shape.width * ptc_count_with_bit(modules, 1 << dimension));
        }
        if (problem->petersen) {
            ptc_sorting_network_module_cost(&total, terms, problem, merge > 0);
        }
    }
    return total;
}

const ptc_algorithm ptc_sort_bitonic = {PTC_SORT, "bitonic",
                                        "a network of merge-splits; the same rounds for any keys",
                                        .build = build, .cost = cost};
const ptc_algorithm ptc_sort_bitonic_qsort = {PTC_SORT, "bitonic-qsort",
                                              "bitonic with qsort and a plain merge, as a baseline",
                                              .build = build_plain, .cost = cost};
