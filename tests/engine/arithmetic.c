/* The engine against times worked out by hand. Rank r is on node r of the line 0-1-2-3. A link has
 * a latency of 2 us, and passes a byte in a nanosecond. */
#include "programs.h"
#include "suite.h"

#include <string.h>

#define US INT64_C(1000000)
#define NS INT64_C(1000)
/* A message of SHORT bytes takes HOP over a link. The others are for packets with no payload. */
enum { SHORT = 1000 - PTC_HEADER_BYTES };
static const ptc_ps HOP = 3 * US, WORD_HOP = 2 * US + 64 * NS, COMMAND_HOP = 2 * US + 56 * NS;
static const int32_t NUMBERS[] = {1, 2, 3};

static program own;
static ptc_model model;
static ptc_engine_totals totals;

static void begin(void) {
    own = (program){.ranks = 4};
    model.figures = (ptc_link_figures){.latency_us = 2, .bandwidth_bytes_us = 1000};
}

#define ADD(rank, ...) program_add(&own, rank, (ptc_op){.kind = __VA_ARGS__})

static void run_with(double compute) {
    ptc_engine *engine = program_run(&own, &model, compute);
    REQUIRE(engine != NULL);
    totals = ptc_engine_total(engine);
    ptc_engine_destroy(engine);
}

static ptc_ps over(int32_t rank, int32_t index) {
    return own.of[rank].outcomes[index].now_ps;
}

static bool is_refused(const char *words) {
    ptc_engine *engine = program_run(&own, &model, 1);
    ptc_engine_destroy(engine);
    return !engine && strstr(own.error.message, words);
}

static void a_burst_pays_its_overhead_in_turn(void) {
    begin();
    model.figures.overhead_us = 5;
    for (int32_t i = 0; i < 3; i++) {
        ADD(0, PTC_OP_SEND, .request = 1 + i, .peer = 2, .bytes = SHORT);
        ADD(2, PTC_OP_RECEIVE, .peer = 0);
    }
    run_with(1);
    CU_ASSERT_EQUAL(over(0, 2), 15 * US);
    CU_ASSERT_EQUAL(over(2, 0), 5 * US + 2 * HOP);
    CU_ASSERT_EQUAL(over(2, 2), 15 * US + 2 * HOP);
    CU_ASSERT(totals.messages == 3 && totals.hops == 6 && totals.bytes == INT64_C(3) * SHORT);
}

static void the_factor_scales_computation_but_not_sleep(void) {
    begin();
    ADD(0, PTC_OP_COMPUTE, .duration_ps = 10 * US);
    ADD(0, PTC_OP_SLEEP, .duration_ps = 7 * US);
    run_with(0.5);
    CU_ASSERT(totals.elapsed_ps == 12 * US && totals.most_compute_ps == 5 * US);
}

static void each_send_mode_ends_in_its_own_time(void) {
    const int64_t long_bytes = 10000;
    const ptc_op sends[] = {{.bytes = SHORT},
                            {.bytes = SHORT, .synchronous = true},
                            {.bytes = long_bytes},
                            {.bytes = long_bytes, .buffered = true}};
    const ptc_ps ends[] = {0, 50 * US + WORD_HOP, 62 * US, 0};
    for (size_t i = 0; i < PTC_LENGTH(sends); i++) {
        begin();
        ADD(0, PTC_OP_SEND, .peer = 1, .bytes = sends[i].bytes, .synchronous = sends[i].synchronous,
            .buffered = sends[i].buffered);
        ADD(1, PTC_OP_COMPUTE, .duration_ps = 50 * US);
        ADD(1, PTC_OP_RECEIVE, .peer = 0);
        run_with(1);
        CU_ASSERT_EQUAL(over(0, 0), ends[i]);
        CU_ASSERT_EQUAL(over(1, 1), sends[i].bytes == SHORT ? 50 * US : 62 * US);
    }
}

static void add_far_and_near_senders(void) {
    begin();
    ADD(3, PTC_OP_SEND, .peer = 0, .tag = 3, .bytes = SHORT);
    ADD(1, PTC_OP_SEND, .peer = 0, .tag = 1, .bytes = SHORT);
}

static void wildcards_and_probes_follow_arrival(void) {
    add_far_and_near_senders();
    ADD(0, PTC_OP_PROBE, .peer = PTC_ANY, .tag = PTC_ANY, .polls = true);
    ADD(0, PTC_OP_PROBE, .peer = 3, .tag = PTC_ANY);
    ADD(0, PTC_OP_RECEIVE, .peer = PTC_ANY, .tag = PTC_ANY);
    ADD(0, PTC_OP_RECEIVE, .peer = PTC_ANY, .tag = PTC_ANY);
    run_with(1);
    const ptc_outcome *seen = own.of[0].outcomes;
    CU_ASSERT(!seen[0].found && seen[0].now_ps == 0);
    CU_ASSERT(seen[1].now_ps == 3 * HOP && seen[1].tag == 3 && seen[1].bytes == SHORT);
    CU_ASSERT(seen[2].peer == 1 && seen[3].peer == 3);
}

/* The recording saw the far message first. Here the near one comes first, and takes its place. */
static void a_wait_for_any_chooses_again(void) {
    add_far_and_near_senders();
    ADD(0, PTC_OP_RECEIVE, .request = 1, .peer = 3, .tag = 3);
    ADD(0, PTC_OP_RECEIVE, .request = 2, .peer = 1, .tag = 1);
    ADD(0, PTC_OP_WAIT, .requests = {NUMBERS, 2}, .wanted = 1);
    ADD(0, PTC_OP_WAIT, .requests = {NUMBERS + 1, 1}, .wanted = 1);
    run_with(1);
    CU_ASSERT(over(0, 2) == HOP && over(0, 3) == 3 * HOP);
}

static void a_cancel_takes_only_an_unmatched_receive(void) {
    add_far_and_near_senders();
    ADD(0, PTC_OP_RECEIVE, .request = 1, .peer = 3, .tag = 3);
    ADD(0, PTC_OP_RECEIVE, .request = 2, .peer = 1, .tag = 1);
    ADD(0, PTC_OP_SLEEP, .duration_ps = 2 * HOP);
    ADD(0, PTC_OP_CANCEL, .requests = {NUMBERS, 1});
    ADD(0, PTC_OP_CANCEL, .requests = {NUMBERS + 1, 1});
    ADD(0, PTC_OP_RECEIVE, .peer = 3, .tag = 3);
    run_with(1);
    CU_ASSERT(own.of[0].outcomes[3].found && !own.of[0].outcomes[4].found);
}

static void an_op_waits_for_those_it_follows(void) {
    add_far_and_near_senders();
    ADD(0, PTC_OP_RECEIVE, .request = 1, .peer = 3, .tag = 3);
    ADD(0, PTC_OP_SEND, .request = 2, .after = {NUMBERS, 1}, .peer = 1, .bytes = SHORT);
    ADD(0, PTC_OP_RECEIVE, .peer = 1, .tag = 1);
    ADD(1, PTC_OP_RECEIVE, .peer = 0);
    run_with(1);
    CU_ASSERT(over(0, 2) == HOP && over(1, 1) == 4 * HOP);
}

static void a_collective_runs_among_its_own_members(void) {
    static const int32_t members[] = {3, 0};
    begin();
    for (size_t i = 0; i < PTC_LENGTH(members); i++) {
        ADD(members[i], PTC_OP_GROUP, .context = 7, .members = {members, 2});
        ADD(members[i], PTC_OP_COLLECTIVE, .context = 7,
            .collective = {PTC_BCAST, 0, SHORT, .algorithm = "binomial"});
    }
    run_with(1);
    CU_ASSERT(over(3, 1) == 0 && over(0, 1) == 3 * HOP && totals.messages == 1);
}

static void a_flush_confirms_a_put_and_a_get_needs_none(void) {
    begin();
    ADD(0, PTC_OP_ACCESS, .request = 1, .context = 1, .peer = 2, .bytes = SHORT - 32);
    ADD(0, PTC_OP_SLEEP, .duration_ps = 10 * US);
    ADD(0, PTC_OP_FLUSH, .context = 1, .peer = 2);
    ADD(0, PTC_OP_ACCESS, .context = 1, .peer = 1, .fetches = true, .reply_bytes = SHORT);
    ADD(0, PTC_OP_FLUSH, .context = 1, .peer = PTC_ANY);
    run_with(1);
    CU_ASSERT_EQUAL(over(0, 2), 10 * US + 2 * COMMAND_HOP + 2 * (2 * US + 24 * NS));
    CU_ASSERT_EQUAL(over(0, 4) - over(0, 2), COMMAND_HOP + HOP);
}

/* The word has left before the last chunks have, and would pass them at the relays. */
static void the_end_of_an_epoch_comes_after_its_accesses(void) {
    enum { LONG = 1 << 20 };
    ptc_ps word_ps[2];
    for (int32_t context = 1; context <= 2; context++) {
        begin();
        ADD(0, PTC_OP_ACCESS, .request = 1, .context = 1, .peer = 3, .bytes = LONG);
        ADD(0, PTC_OP_SEND, .context = context, .peer = 3);
        ADD(0, PTC_OP_FLUSH, .context = 1, .peer = 3);
        ADD(3, PTC_OP_RECEIVE, .context = context, .peer = 0);
        run_with(1);
        word_ps[context - 1] = over(3, 0);
    }
    CU_ASSERT_EQUAL(word_ps[0], over(0, 2) - 3 * (2 * US + 24 * NS));
    CU_ASSERT(word_ps[1] < LONG * NS);
}

static void a_lock_goes_to_the_first_to_arrive(void) {
    begin();
    for (int32_t rank = 0; rank < 3; rank += 2) {
        ADD(rank, PTC_OP_LOCK, .context = 1, .peer = 3, .exclusive = true);
        ADD(rank, PTC_OP_SLEEP, .duration_ps = 100 * US);
        ADD(rank, PTC_OP_UNLOCK, .context = 1, .peer = 3);
    }
    run_with(1);
    const ptc_ps grant_hop = 2 * US + 24 * NS;
    CU_ASSERT_EQUAL(over(2, 0), COMMAND_HOP + grant_hop);
    CU_ASSERT_EQUAL(over(0, 0), over(2, 1) + COMMAND_HOP + 24 * NS + 3 * grant_hop);
}

static void marks_leave_out_the_set_up(void) {
    begin();
    for (int32_t rank = 0; rank < 2; rank++) {
        for (int32_t part = 0; part < 2; part++) {
            ADD(rank, PTC_OP_COMPUTE, .duration_ps = (part ? 1 : 100) * US);
            ADD(rank, PTC_OP_SEND, .peer = !rank, .bytes = SHORT);
            ADD(rank, PTC_OP_RECEIVE, .peer = !rank);
            ADD(rank, PTC_OP_MARK, .timed = part == 0);
        }
    }
    run_with(1);
    CU_ASSERT(totals.marked && totals.elapsed_ps == US + HOP && totals.messages == 2);
}

static void a_run_that_cannot_end_says_why(void) {
    begin();
    ADD(0, PTC_OP_RECEIVE, .site = 1, .peer = 1, .tag = 5);
    ADD(1, PTC_OP_SEND, .peer = 0, .tag = 6, .bytes = 8);
    CU_ASSERT(is_refused("deadlock"));
    CU_ASSERT(
        is_refused("rank 0, in MPI_Recv at halo.c:12, waits for a message from rank 1 with tag 5"));
    own.of[0].count = 0;
    CU_ASSERT(is_refused("rank 1 sent 8 bytes to rank 0 with tag 6, which it never receives"));
    begin();
    ADD(0, PTC_OP_COLLECTIVE, .collective = {.operation = PTC_BARRIER});
    CU_ASSERT(is_refused("other members of a collective barrier"));
    begin();
    ADD(0, PTC_OP_SEND, .peer = 4);
    CU_ASSERT(is_refused("names rank 4, but there are 4"));
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(a_burst_pays_its_overhead_in_turn),
                                      TEST_CASE(the_factor_scales_computation_but_not_sleep),
                                      TEST_CASE(each_send_mode_ends_in_its_own_time),
                                      TEST_CASE(wildcards_and_probes_follow_arrival),
                                      TEST_CASE(a_wait_for_any_chooses_again),
                                      TEST_CASE(a_cancel_takes_only_an_unmatched_receive),
                                      TEST_CASE(an_op_waits_for_those_it_follows),
                                      TEST_CASE(a_collective_runs_among_its_own_members),
                                      TEST_CASE(a_flush_confirms_a_put_and_a_get_needs_none),
                                      TEST_CASE(the_end_of_an_epoch_comes_after_its_accesses),
                                      TEST_CASE(a_lock_goes_to_the_first_to_arrive),
                                      TEST_CASE(marks_leave_out_the_set_up),
                                      TEST_CASE(a_run_that_cannot_end_says_why)};
    const ptc_embedding_request line = {
        .machine = "mesh:4", .guest = "cube:2", .embedding = "standard"};
    ptc_embedding *embedding;
    if (ptc_embedding_build(&line, &embedding, NULL) != PTC_OK) {
        return 1;
    }
    model.embedding = embedding;
    const int status = run_suite(argc, argv, cases, PTC_LENGTH(cases));
    ptc_embedding_destroy(embedding);
    return status;
}
