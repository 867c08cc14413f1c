/* Scan and exscan: members swap their subcube's total across each dimension, and add to their
 * prefix those that come from below. A missing partner is skipped: its total could only matter to
 * members that are missing too. Cost: d rounds of n. */
#include "patterns/costs.h"
#include "patterns/module.h"
#include "rows.h"

typedef struct scan {
    ptc_schedule *schedule;
    ptc_accumulator total;
    bool has_prefix;
} scan;

static void extend_prefix(scan *work, ptc_place earlier) {
    (work->has_prefix ? ptc_schedule_combine : ptc_schedule_copy)(work->schedule, earlier,
                                                                  PTC_OUTPUT, work->total.bytes);
    work->has_prefix = true;
}

static void scan_module(scan *work, const ptc_problem *problem) {
    ptc_shape shape = ptc_shape_of(problem);
    ptc_module_blocks blocks =
        ptc_module_reserve(work->schedule, &shape, (ptc_span){work->total.value, problem->bytes});
    ptc_module_allgather(work->schedule, &shape, &blocks, PTC_NONE);
    for (int32_t position = shape.position - 1; position >= 0; position--) {
        extend_prefix(work, blocks.at[position].place);
    }
    ptc_module_absorb(work->schedule, &shape, &work->total, &blocks);
}

/* After the last dimension nobody needs a total. */
static void cross(scan *work, int32_t peer, bool earlier, bool last) {
    ptc_accumulator *total = &work->total;
    if (!last || !earlier) {
        ptc_schedule_send(work->schedule, peer, 0, total->value, total->bytes);
    }
    if (!last || earlier) {
        ptc_schedule_recv(work->schedule, peer, 0, total->spare, total->bytes);
    }
    ptc_schedule_wait_all(work->schedule);
    if (earlier) {
        extend_prefix(work, total->spare);
    }
    if (!last) {
        ptc_accumulator_absorb(work->schedule, total, total->spare, earlier);
    }
}

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    ptc_place operand = ptc_operand_of(problem);
    ptc_place home = ptc_schedule_reserve(schedule, problem->bytes);
    scan work = {.schedule = schedule,
                 .total = ptc_accumulator_create(schedule, operand, home, problem->bytes,
                                                 !problem->commutative)};
    if (problem->in_place) {
        ptc_accumulator_settle(schedule, &work.total);
    }
    if (problem->operation == PTC_SCAN) {
        extend_prefix(&work, operand);
    }
    if (problem->petersen) {
        scan_module(&work, problem);
    }
    int32_t width = problem->petersen ? PTC_PETERSEN_NODES : 1;
    int32_t modules = problem->size / width;
    for (int32_t bit = 1; bit < modules; bit *= 2) {
        int32_t peer = ((problem->member / width) ^ bit) * width + problem->member % width;
        if (peer < problem->size) {
            cross(&work, peer, peer < problem->member, 2 * bit >= modules);
        }
    }
}

static ptc_cost cost(const ptc_problem *problem, const ptc_cost_terms *terms) {
    ptc_shape shape = ptc_shape_of(problem);
    int32_t modules = problem->size / shape.width;
    ptc_cost total = {0};
    ptc_cost_add_petersen_rounds(&total, terms, &shape, 2, (double)problem->bytes);
    for (int32_t bit = 1; bit < modules; bit *= 2) {
        double edges = (double)shape.width * ptc_count_with_bit(modules, bit);
        ptc_cost_add_round(&total, terms, 2 * bit >= modules ? edges : 2 * edges, 1,
                           (double)problem->bytes);
    }
    return total;
}

static const char name[] = "recursive-doubling", summary[] = "subcube totals across each dimension";
const ptc_algorithm ptc_scan_recursive_doubling = {PTC_SCAN, name, summary, .build = build,
                                                   .cost = cost};
const ptc_algorithm ptc_exscan_recursive_doubling = {PTC_EXSCAN, name, summary, .build = build,
                                                     .cost = cost};
