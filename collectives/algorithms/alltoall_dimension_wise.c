/* Alltoall that forwards half of all blocks across each dimension; Bruck's algorithm where p is no
 * power of two. Varying blocks send their sizes ahead. Cost: d rounds of pn / 2. */
#include "patterns/transposition.h"
#include "rows.h"

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    ptc_place sizes = {PTC_AREA_SCRATCH, 0};
    if (problem->varying) {
        ptc_place *kept = ptc_schedule_state(schedule, sizeof sizes);
        if (!kept) {
            return;
        }
        if (schedule->stage == 0) {
            *kept = ptc_transpose_sizes(problem, problem->input_starts, schedule);
            schedule->more = true;
            return;
        }
        sizes = *kept;
    }
    ptc_transpose_blocks(problem, (ptc_block_list){PTC_INPUT, problem->input_starts},
                         (ptc_block_list){PTC_OUTPUT, problem->output_starts}, sizes, schedule);
}

const ptc_algorithm ptc_alltoall_dimension_wise = {
    PTC_ALLTOALL, "dimension-wise", "bundles across each dimension; for short blocks",
    .build = build, .cost = ptc_transposition_cost};
