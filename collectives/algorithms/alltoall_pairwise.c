/* Alltoall in which each block goes straight to its member, neighbour or not: in round r to the
 * member's number XOR r, or plus r where p is no power of two. Cost: p - 1 rounds of n. */
#include "patterns/costs.h"
#include "rows.h"

static ptc_span block_of(const ptc_problem *problem, ptc_place blocks, const int64_t *starts,
                         int32_t member) {
    return (ptc_span){ptc_place_after(blocks, ptc_blocks_bytes(problem, starts, 0, member)),
                      ptc_blocks_bytes(problem, starts, member, member + 1)};
}

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    int32_t size = problem->size, member = problem->member;
    for (int32_t round = 0; round < size; round++) {
        int32_t to = ptc_is_power_of_two(size) ? member ^ round : (member + round) % size;
        int32_t from = ptc_is_power_of_two(size) ? to : (member - round + size) % size;
        ptc_span out = block_of(problem, PTC_INPUT, problem->input_starts, to);
        ptc_span in = block_of(problem, PTC_OUTPUT, problem->output_starts, from);
        if (round == 0) {
            ptc_schedule_copy(schedule, out.place, in.place, in.bytes);
            continue;
        }
        if (out.bytes > 0 || !problem->varying) {
            ptc_schedule_send(schedule, to, 0, out.place, out.bytes);
        }
        if (in.bytes > 0 || !problem->varying) {
            ptc_schedule_recv(schedule, from, 0, in.place, in.bytes);
        }
        ptc_schedule_wait_all(schedule);
    }
}

static ptc_cost cost(const ptc_problem *problem, const ptc_cost_terms *terms) {
    ptc_cost round = {0};
    ptc_cost_add_round(&round, terms, problem->size, 1, (double)problem->bytes);
    double rounds = problem->size - 1;
    return (ptc_cost){.time_us = rounds * round.time_us,
                      .messages = rounds * round.messages,
                      .bytes = rounds * round.bytes};
}

const ptc_algorithm ptc_alltoall_pairwise = {PTC_ALLTOALL, "pairwise",
                                             "each block straight there; for long blocks",
                                             .build = build, .cost = cost};
