/* Gather up the binomial tree, and scatter down it. Each member keeps the blocks of its subtree
 * back to back, so a branch is one message. Where only the root knows all the sizes, they go the
 * same way first. Cost: d rounds, of (p - 1)n in all. */
#include "patterns/costs.h"
#include "patterns/tree.h"
#include "rows.h"

#include <string.h>

typedef struct subtree {
    ptc_tree tree;
    bool gathers;
    ptc_place blocks;      /* of the members tree.first to tree.end - 1 */
    int64_t block_bytes;   /* unless there are `starts` */
    const int64_t *starts; /* from tree.first on */
} subtree;

static ptc_span blocks_of(const subtree *part, int32_t first, int32_t end) {
    first -= part->tree.first;
    end -= part->tree.first;
    int64_t start = part->starts ? part->starts[first] : first * part->block_bytes;
    int64_t stop = part->starts ? part->starts[end] : end * part->block_bytes;
    return (ptc_span){ptc_place_after(part->blocks, start), stop - start};
}

static void pass(const subtree *part, const ptc_branch *branches, int32_t count, bool sends,
                 ptc_schedule *schedule) {
    for (int32_t i = count - 1; i >= 0; i--) {
        ptc_span span = blocks_of(part, branches[i].first, branches[i].end);
        (sends ? ptc_schedule_send : ptc_schedule_recv)(schedule, branches[i].peer, branches[i].tag,
                                                        span.place, span.bytes);
    }
}

static void move_blocks(const subtree *part, ptc_schedule *schedule) {
    const ptc_tree *tree = &part->tree;
    if (part->gathers) {
        pass(part, tree->down, tree->down_count, false, schedule);
        ptc_schedule_wait_all(schedule);
        pass(part, tree->up, tree->up_count, true, schedule);
    } else {
        pass(part, tree->up, tree->up_count, false, schedule);
        ptc_schedule_wait_all(schedule);
        pass(part, tree->down, tree->down_count, true, schedule);
    }
}

static const int64_t *root_starts(const ptc_problem *problem) {
    return problem->operation == PTC_GATHER ? problem->output_starts : problem->input_starts;
}

/* They lie at the start of the scratch, after a zero, ready to be summed into starts. */
static void move_sizes(const ptc_problem *problem, subtree *part, ptc_schedule *schedule) {
    int32_t count = part->tree.end - part->tree.first;
    int64_t bytes = (count + 1) * (int64_t)sizeof(int64_t);
    ptc_place table = ptc_schedule_reserve(schedule, bytes);
    if (!ptc_schedule_provide(schedule)) {
        return;
    }
    int64_t *sizes =
        (int64_t *)memset(ptc_memory_at(schedule->memory, table), 0, (size_t)bytes) + 1;
    sizes[problem->member - part->tree.first] = problem->own_bytes;
    for (int32_t i = 0; problem->member == problem->root && i < count; i++) {
        sizes[i] = root_starts(problem)[i + 1] - root_starts(problem)[i];
    }
    part->blocks = ptc_place_after(table, sizeof(int64_t));
    part->block_bytes = sizeof(int64_t);
    move_blocks(part, schedule);
    schedule->more = true;
}

/* False if the root and this member disagree about a block, which would overrun a buffer. */
static bool sum_sizes(const ptc_problem *problem, subtree *part, ptc_schedule *schedule) {
    int64_t *starts = (int64_t *)schedule->memory->scratch.data;
    for (int32_t i = 0; i < part->tree.end - part->tree.first; i++) {
        starts[i + 1] += starts[i];
    }
    part->starts = starts;
    if (problem->member == problem->root) {
        return memcmp(starts, root_starts(problem), (problem->size + 1) * sizeof *starts) == 0;
    }
    return blocks_of(part, problem->member, problem->member + 1).bytes == problem->own_bytes;
}

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    subtree part = {.tree = ptc_tree_of(problem),
                    .gathers = problem->operation == PTC_GATHER,
                    .block_bytes = problem->bytes};
    if (problem->varying && schedule->stage == 0) {
        move_sizes(problem, &part, schedule);
        return;
    }
    schedule->mismatched = problem->varying && !sum_sizes(problem, &part, schedule);
    ptc_place own = part.gathers ? PTC_INPUT : PTC_OUTPUT;
    bool is_root = problem->member == problem->root;
    if (schedule->mismatched || (!is_root && part.tree.down_count > 0)) {
        part.blocks =
            ptc_schedule_reserve(schedule, blocks_of(&part, part.tree.first, part.tree.end).bytes);
    } else {
        part.blocks = !is_root ? own : part.gathers ? PTC_OUTPUT : PTC_INPUT;
    }
    ptc_span block = blocks_of(&part, problem->member, problem->member + 1);
    if (part.gathers && !schedule->mismatched) {
        ptc_schedule_copy(schedule, own, block.place, block.bytes);
    }
    move_blocks(&part, schedule);
    if (!part.gathers && !problem->in_place && !schedule->mismatched) {
        ptc_schedule_copy(schedule, block.place, own, block.bytes);
    }
}

/* The sum, over the run of 2^bits modules at `first` that `leader` leads, of their depths. */
static double total_depth(int32_t modules, int32_t first, int32_t bits, int32_t leader) {
    if (bits == 0 || first + (1 << bits) <= modules) {
        return (double)bits * (1 << bits) / 2;
    }
    int32_t half = 1 << (bits - 1);
    int32_t middle = first + half;
    if (middle >= modules) {
        return total_depth(modules, first, bits - 1, leader);
    }
    int32_t upper_leader = leader >= middle          ? leader
                           : leader + half < modules ? leader + half
                                                     : modules - 1;
    return (leader >= middle ? half : modules - middle) + (double)(bits - 1) * half / 2 +
           total_depth(modules, middle, bits - 1, upper_leader);
}

static ptc_cost cost(const ptc_problem *problem, const ptc_cost_terms *terms) {
    int32_t width = problem->petersen ? PTC_PETERSEN_NODES : 1;
    int32_t modules = problem->size / width;
    int32_t bits = ptc_bits_for(modules);
    double module_bytes = (double)problem->bytes * width;
    ptc_cost total = {.messages = modules - 1,
                      .bytes = module_bytes * total_depth(modules, 0, bits, problem->root / width)};
    for (int32_t bit = 0; bit < bits; bit++) {
        total.time_us += ptc_cost_lone_us(terms, module_bytes * (1 << bit));
    }
    if (problem->petersen) {
        ptc_cost_add_petersen_tree(&total, terms, modules, (double)problem->bytes);
    }
    return total;
}

const ptc_algorithm ptc_gather_binomial = {PTC_GATHER, "binomial", "subtrees' blocks up a tree",
                                           .build = build, .cost = cost};
const ptc_algorithm ptc_scatter_binomial = {PTC_SCATTER, "binomial", "subtrees' blocks down a tree",
                                            .build = build, .cost = cost};
