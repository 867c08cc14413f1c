/* The stored format gives back what went in, in few bytes, and refuses what is damaged. */
#include "ptrec/codec.h"
#include "ptrec/file.h"
#include "ptrec/writer.h"
#include "random.h"
#include "suite.h"

#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_LIST = 3000 };

static char path[] = "/tmp/ptcube-test-XXXXXX";
static ptc_error error;
static const ptc_recording_facts no_facts;

/* One of `variety` shapes, so that shapes come again, with a time that does not. */
static ptc_op random_op(ptc_random *stream, int32_t ranks, int32_t variety) {
    static int32_t numbers[4][LONGEST_LIST];
    static int64_t blocks[LONGEST_LIST];
    ptc_random random = {(uint64_t)ptc_random_below(stream, variety)};
#define BELOW(bound) (ptc_random_below(&random, 3) ? 0 : ptc_random_below(&random, bound))
    ptc_op op = {.kind = (ptc_op_kind)ptc_random_below(&random, PTC_OP_KIND_COUNT)};
    op.site = BELOW(3);
    op.request = BELOW(PTC_MAX_REQUESTS);
    op.context = (int64_t)BELOW(INT32_MAX) << 32;
    op.peer = BELOW(ranks + 1) - 1;
    op.tag = BELOW(100000) - 1;
    op.bytes = (int64_t)BELOW(1 << 30) << 14;
    op.reply_bytes = BELOW(1000);
    op.wanted = BELOW(9);
    bool *flags[] = {&op.same_call,
                     &op.synchronous,
                     &op.buffered,
                     &op.fetches,
                     &op.local,
                     &op.exclusive,
                     &op.timed,
                     &op.polls,
                     &op.keeps_numbers,
                     &op.collective.ordered,
                     &op.collective.varying};
    for (size_t i = 0; i < PTC_LENGTH(flags); i++) {
        *flags[i] = BELOW(2);
    }
    ptc_numbers *lists[] = {&op.members, &op.after, &op.after_start, &op.requests};
    for (size_t i = 0; i < PTC_LENGTH(lists); i++) {
        const int32_t bound = i == 0 ? ranks : variety > 100 && BELOW(20) == 1 ? LONGEST_LIST : 9;
        *lists[i] = (ptc_numbers){numbers[i], BELOW(bound)};
        for (int32_t k = 0; k < lists[i]->count; k++) {
            numbers[i][k] = BELOW(2) ? BELOW(bound) : k;
        }
    }
    ptc_collective_call *call = &op.collective;
    call->operation = (ptc_operation)BELOW(PTC_OPERATION_COUNT);
    call->root = BELOW(ranks);
    call->bytes = BELOW(1000);
    call->item_bytes = BELOW(17);
    call->own_bytes = BELOW(1000);
    call->block_count = BELOW(ranks + 1);
    for (int32_t k = 0; k < call->block_count; k++) {
        blocks[k] = (int64_t)BELOW(1000) << 30;
    }
    call->send_blocks = BELOW(2) ? blocks : NULL;
    call->receive_blocks = BELOW(2) ? blocks : NULL;
    call->algorithm = BELOW(2) ? "ring" : NULL;
    if (ptc_op_time(&op)) {
        const uint64_t bits = ptc_random_next(stream);
        *ptc_op_time(&op) = (ptc_ps)(bits >> (3 + ptc_random_below(stream, 60)));
    }
    return op;
}

static bool same_items(const void *a, const void *b, size_t size) {
    return !a == !b && (!a || memcmp(a, b, size) == 0);
}

static bool same_numbers(ptc_numbers a, ptc_numbers b) {
    return a.count == b.count && (!a.count || same_items(a.items, b.items, (size_t)a.count * 4));
}

static bool same_op(const ptc_op *a, const ptc_op *b) {
#define SAME(member) (a->member == b->member)
    const size_t block_bytes = (size_t)a->collective.block_count * sizeof(int64_t);
    return SAME(kind) && SAME(site) && SAME(same_call) && SAME(request) && SAME(context) &&
           SAME(peer) && SAME(tag) && SAME(bytes) && SAME(reply_bytes) && SAME(duration_ps) &&
           SAME(synchronous) && SAME(buffered) && SAME(fetches) && SAME(local) && SAME(exclusive) &&
           SAME(bare) && SAME(timed) && SAME(polls) && SAME(wanted) && SAME(keeps_numbers) &&
           SAME(collective.operation) && SAME(collective.root) && SAME(collective.bytes) &&
           SAME(collective.item_bytes) && SAME(collective.ordered) && SAME(collective.varying) &&
           SAME(collective.own_bytes) && SAME(collective.block_count) &&
           SAME(collective.combine_ps) && same_numbers(a->after, b->after) &&
           same_numbers(a->after_start, b->after_start) && same_numbers(a->requests, b->requests) &&
           same_numbers(a->members, b->members) &&
           same_items(a->collective.send_blocks, b->collective.send_blocks, block_bytes) &&
           same_items(a->collective.receive_blocks, b->collective.receive_blocks, block_bytes) &&
           same_items(a->collective.algorithm, b->collective.algorithm, sizeof "ring");
}

static ptc_recording_writer *start_writer(int32_t ranks) {
    ptc_recording_writer *writer;
    REQUIRE(ptc_recording_writer_create(ranks, &writer, &error) == PTC_OK);
    const ptc_site sites[] = {{"MPI_Recv", "/src/halo.c", "swap", 12},
                              {.call = "MPI_Send", .function = "main"},
                              {"MPI_Recv", "/src/halo.c", "swap", 12}};
    for (int32_t i = 0, number; i < 3; i++) {
        REQUIRE(ptc_recording_writer_add_site(writer, &sites[i], &number, &error) == PTC_OK);
        CU_ASSERT_EQUAL(number, 1 + i % 2);
    }
    return writer;
}

static void save(ptc_recording_writer *writer, const ptc_recording_facts *facts) {
    REQUIRE(ptc_recording_writer_save(writer, facts, path, &error) == PTC_OK);
    ptc_recording_writer_destroy(writer);
}

static void save_random(int32_t ranks, int32_t ops, int32_t variety) {
    ptc_recording_writer *writer = start_writer(ranks);
    ptc_random random = {1};
    for (int32_t i = 0; i < ops; i++) {
        const ptc_op op = random_op(&random, ranks, variety);
        REQUIRE(ptc_recording_writer_add_op(writer, i % ranks, &op, &error) == PTC_OK);
    }
    save(writer, &no_facts);
}

static void expect_random(const char *file, int32_t ranks, int32_t ops, int32_t variety) {
    ptc_recording *recording;
    ptc_cursor *cursor;
    REQUIRE(ptc_recording_open(file, NULL, &recording, &error) == PTC_OK);
    REQUIRE(ptc_cursor_create(recording, &cursor, &error) == PTC_OK);
    bool marked = false;
    for (int pass = 0; pass < 2; pass++) {
        ptc_random random = {1};
        ptc_op read;
        for (int32_t i = 0; i < ops; i++) {
            const ptc_op written = random_op(&random, ranks, variety);
            REQUIRE(ptc_cursor_next(cursor, i % ranks, &read, &error) == PTC_NEXT_OP);
            REQUIRE(same_op(&written, &read));
            marked |= read.kind == PTC_OP_MARK;
        }
        for (int32_t rank = 0; rank < ranks; rank++) {
            CU_ASSERT_EQUAL(ptc_cursor_next(cursor, rank, &read, &error), PTC_NEXT_END);
            CU_ASSERT_EQUAL(ptc_cursor_next(cursor, rank, &read, &error), PTC_NEXT_END);
            ptc_cursor_rewind(cursor, rank);
        }
    }
    CU_ASSERT_EQUAL(ptc_recording_about(recording)->marked, marked);
    ptc_cursor_destroy(cursor);
    ptc_recording_close(recording);
}

static void ops_come_back(void) {
    static const int32_t trials[][3] = {
        {1, 20000, 10}, {3, 20000, 400}, {2, 20000, 100000}, {2500, 20000, 50}};
    for (size_t trial = 0; trial < PTC_LENGTH(trials); trial++) {
        save_random(trials[trial][0], trials[trial][1], trials[trial][2]);
        expect_random(path, trials[trial][0], trials[trial][1], trials[trial][2]);
    }
}

/* So random_op must keep giving these ops. */
static void version_1_reads_as_it_was_written(void) {
    expect_random(PTC_FIXTURES "/every-field.ptrec", 3, 300, 100);
}

static void shipped_bytes_take_the_common_sites(void) {
    ptc_recording_writer *writer = start_writer(8192);
    ptc_op_encoder encoder = ptc_op_encoder_start(8192);
    for (int32_t site = 0; site < 3; site++) {
        REQUIRE(ptc_op_encode(&encoder, &(ptc_op){.site = site}, &error) == PTC_OK);
    }
    for (size_t i = 0; i < encoder.output.size; i++) {
        REQUIRE(ptc_recording_writer_add_encoded(writer, 8191, encoder.output.data + i, 1,
                                                 &error) == PTC_OK);
    }
    ptc_op_encoder_free(&encoder);
    REQUIRE(ptc_recording_writer_map_sites(writer, 8191, (int32_t[]){2, 1}, 2, &error) == PTC_OK);
    const ptc_recording_facts given = {"halo", 3, true, true, false, (const char *[]){"a", "b"}, 2};
    ptc_recording *recording;
    ptc_cursor *cursor;
    REQUIRE(ptc_recording_writer_open(writer, &given, "halo", &recording, &error) == PTC_OK);
    ptc_recording_writer_destroy(writer);
    REQUIRE(ptc_cursor_create(recording, &cursor, &error) == PTC_OK);
    const char *expected[] = {NULL, "MPI_Send in main", "MPI_Recv at halo.c:12"};
    for (size_t i = 0; i < 3; i++) {
        ptc_op op;
        REQUIRE(ptc_cursor_next(cursor, 8191, &op, &error) == PTC_NEXT_OP);
        const char *text = ptc_recording_describe_site(recording, op.site);
        CU_ASSERT(i == 0 ? !text : strcmp(text, expected[i]) == 0);
    }
    const ptc_recording_facts *facts = ptc_recording_about(recording);
    CU_ASSERT_STRING_EQUAL(facts->program, "halo");
    CU_ASSERT(facts->takes == 3 && facts->messages_differ && facts->polls_depend_on_time &&
              !facts->marked);
    CU_ASSERT(facts->note_count == 2 && strcmp(facts->notes[1], "b") == 0);
    ptc_cursor_destroy(cursor);
    ptc_recording_close(recording);
}

static int64_t saved_bytes(void) {
    struct stat status;
    REQUIRE(stat(path, &status) == 0);
    return status.st_size;
}

static void a_call_takes_few_bytes(void) {
    enum { RANKS = 2048, ROUNDS = 1000, PEERS = 11 };
    static int32_t members[RANKS];
    for (int32_t i = 0; i < RANKS; i++) {
        members[i] = i;
    }
    ptc_recording_writer *writer = start_writer(RANKS);
    save(start_writer(RANKS), &no_facts);
    const int64_t empty_bytes = saved_bytes();
    for (int32_t i = 0; i < ROUNDS * PEERS; i++) {
        const ptc_op call[] = {
            {.site = 1, .duration_ps = INT64_C(1000) * (100000 + i)},
            {.kind = PTC_OP_RECEIVE, .site = 1, .request = 1, .peer = 1 << i % PEERS},
            {.kind = PTC_OP_SEND, .site = 1, .peer = 1 << i % PEERS, .bytes = 1 << 20},
            {.kind = PTC_OP_GROUP, .context = i < ROUNDS ? i : 1, .members = {members, RANKS}}};
        for (size_t k = 0; k < PTC_LENGTH(call); k++) {
            REQUIRE(ptc_recording_writer_add_op(writer, 0, &call[k], &error) == PTC_OK);
        }
    }
    save(writer, &no_facts);
    CU_ASSERT(saved_bytes() - empty_bytes < INT64_C(12) * ROUNDS * PEERS);
}

static void nonsense_is_not_written(void) {
    ptc_recording_writer *writer = start_writer(2);
    const ptc_op bad[] = {{.kind = PTC_OP_SEND, .peer = 2},
                          {.kind = PTC_OP_SEND, .bytes = -1},
                          {.duration_ps = -1},
                          {.kind = PTC_OP_GROUP, .members = {(int32_t[]){0, 2}, 2}}};
    for (size_t i = 0; i < PTC_LENGTH(bad); i++) {
        CU_ASSERT_EQUAL(ptc_recording_writer_add_op(writer, 0, &bad[i], &error), PTC_ERR_INPUT);
    }
    ptc_recording_writer_destroy(writer);
}

/* Whether a file of these bytes opens and reads to its end. */
static bool reads(const uint8_t *bytes, size_t size) {
    unlink(path); /* some file systems flush a file that is emptied and written again */
    FILE *stream = fopen(path, "w");
    REQUIRE(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0);
    ptc_recording *recording;
    ptc_cursor *cursor;
    if (ptc_recording_open(path, NULL, &recording, &error) != PTC_OK) {
        return false;
    }
    REQUIRE(ptc_cursor_create(recording, &cursor, &error) == PTC_OK);
    const int32_t ranks = ptc_recording_ranks(recording);
    ptc_next next = PTC_NEXT_END;
    for (int32_t rank = 0; rank < ranks && next == PTC_NEXT_END; rank++) {
        ptc_op op;
        while ((next = ptc_cursor_next(cursor, rank, &op, &error)) == PTC_NEXT_OP) {
            REQUIRE(op.peer < ranks && op.site <= ptc_recording_site_count(recording));
        }
    }
    ptc_cursor_destroy(cursor);
    ptc_recording_close(recording);
    return next == PTC_NEXT_END;
}

static size_t load_small_recording(uint8_t *bytes, size_t capacity) {
    save_random(3, 40, 12);
    FILE *stream = fopen(path, "r");
    REQUIRE(stream);
    const size_t size = fread(bytes, 1, capacity, stream);
    fclose(stream);
    REQUIRE(size < capacity && reads(bytes, size));
    return size;
}

static void every_cut_and_change_is_refused(void) {
    uint8_t bytes[4096];
    const size_t size = load_small_recording(bytes, sizeof bytes);
    for (size_t i = 0; i < size; i++) {
        CU_ASSERT(!reads(bytes, i) && strstr(error.message, "cut short"));
        bytes[i] ^= 4;
        CU_ASSERT(!reads(bytes, size));
        CU_ASSERT(i < PTC_PTREC_PREAMBLE_BYTES || strstr(error.message, "damaged"));
        CU_ASSERT(i != PTC_PTREC_WORD_BYTES || strstr(error.message, "upgrade"));
        bytes[i] ^= 4;
    }
    CU_ASSERT(!reads(bytes, size + 1));
}

static void damage_under_a_right_checksum_is_harmless(void) {
    uint8_t clean[4096];
    uint8_t bytes[sizeof clean];
    const size_t size = load_small_recording(clean, sizeof clean);
    const size_t summed = size - PTC_PTREC_WORD_BYTES;
    ptc_random random = {2};
    int refused = 0;
    for (int trial = 0; trial < 3000; trial++) {
        memcpy(bytes, clean, size);
        for (int change = 0; change <= trial % 3; change++) {
            bytes[ptc_random_below(&random, (int32_t)summed)] = (uint8_t)ptc_random_next(&random);
        }
        const uint64_t sum = ptc_checksum(PTC_EMPTY_CHECKSUM, bytes, summed);
        for (size_t i = 0; i < PTC_PTREC_WORD_BYTES; i++) {
            bytes[summed + i] = (uint8_t)(sum >> 8 * i);
        }
        if (!reads(bytes, size)) {
            refused++;
            REQUIRE(strstr(error.message, path) && !strstr(error.message, "checksum"));
        }
    }
    CU_ASSERT(refused > 1000 && refused < 3000);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(ops_come_back),
        TEST_CASE(version_1_reads_as_it_was_written),
        TEST_CASE(shipped_bytes_take_the_common_sites),
        TEST_CASE(a_call_takes_few_bytes),
        TEST_CASE(nonsense_is_not_written),
        TEST_CASE(every_cut_and_change_is_refused),
        TEST_CASE(damage_under_a_right_checksum_is_harmless),
    };
    close(mkstemp(path));
    const int status = run_suite(argc, argv, cases, PTC_LENGTH(cases));
    unlink(path);
    return status;
}
