/* The extremes, on two ranks: counts, sizes and tags at their limits, and what ends a runtime. */
#include "fixture.h"
#include "transfer.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const ptc_embedding_request one_link = {.machine = "cube:1"};

static void a_count_may_exceed_an_int(void) {
    const int64_t bytes = (INT64_C(1) << 31) + 5, stride = (INT64_C(1) << 27) + 1;
    ptc_runtime *runtime = start_runtime(one_link, (ptc_settings){0});
    unsigned char *buffer = new_blank(bytes);
    if (ptc_runtime_vertex(runtime) == 0) {
        for (int64_t at = bytes - 1; at >= 0; at -= stride) {
            buffer[at] = (unsigned char)(at / stride + 1);
        }
        REQUIRE_OK(ptc_send(runtime, buffer, bytes, MPI_BYTE, 1, 0));
    } else {
        ptc_receipt receipt;
        REQUIRE_OK(ptc_recv(runtime, buffer, bytes, MPI_BYTE, 0, 0, &receipt));
        CU_ASSERT_EQUAL(receipt.bytes, bytes);
        for (int64_t at = bytes - 1; at >= 0; at -= stride) {
            CU_ASSERT_EQUAL(buffer[at], at / stride + 1);
        }
    }
    CU_ASSERT(ptc_runtime_peak_buffer_bytes(runtime) < 4096); /* so nothing was copied */
    free(buffer);
    end_runtime(runtime);
}

/* Each size goes several times, so that it goes both with a header and without. */
static void one_hop_keeps_envelopes_at_every_change_of_protocol(void) {
    static const int64_t limits[] = {0, 256, 4000, 8192, 64 << 10, 192 << 10};
    static const ptc_envelope envelopes[] = {{0, 1, 3}, {0, 1, 4},         {7, 1, 4},
                                             {7, 1, 0}, {7, 1, INT32_MAX}, {0, 1, 3}};
    ptc_runtime *runtime = start_runtime(one_link, (ptc_settings){0});
    bool sends = ptc_runtime_vertex(runtime) == 0;
    for (size_t size = 0; size < 2 * PTC_LENGTH(limits); size++) {
        for (size_t i = 0; i < PTC_LENGTH(envelopes); i++) {
            int64_t bytes = limits[size / 2] + (int64_t)(size % 2);
            unsigned char *buffer = sends ? new_pattern(bytes, i) : new_blank(bytes);
            ptc_envelope from = {envelopes[i].context, 0, PTC_ANY_TAG};
            ptc_request *request;
            ptc_receipt receipt;
            REQUIRE_OK(sends ? ptc_transfer_send(runtime, buffer, bytes, MPI_BYTE, envelopes[i],
                                                 false, &request)
                             : ptc_transfer_recv(runtime, buffer, bytes, MPI_BYTE, from, &request));
            REQUIRE_OK(ptc_wait(runtime, &request, &receipt));
            REQUIRE(sends || (receipt.tag == envelopes[i].tag && receipt.bytes == bytes));
            REQUIRE(is_pattern(buffer, bytes, i));
            free(buffer);
        }
    }
    end_runtime(runtime);
}

/* While the receiver is away MPI's queues fill, and packets that have not left need their copies.
 */
static void a_buffer_is_free_once_its_send_returns(void) {
    enum { MESSAGES = 1200 };
    static const int64_t sizes[] = {8, 256, 100, 257, 40, 3000};
    ptc_runtime *runtime = start_runtime(one_link, (ptc_settings){0});
    const bool sends = ptc_runtime_vertex(runtime) == 0;
    usleep(sends ? 0 : 100000);
    for (uint64_t i = 0; i < MESSAGES; i++) {
        const int64_t bytes = sizes[i % PTC_LENGTH(sizes)];
        unsigned char *buffer = sends ? new_pattern(bytes, i) : new_blank(bytes);
        REQUIRE_OK(sends ? ptc_send(runtime, buffer, bytes, MPI_BYTE, 1, 0)
                         : ptc_recv(runtime, buffer, bytes, MPI_BYTE, 0, 0, NULL));
        REQUIRE(is_pattern(buffer, bytes, i));
        free(buffer);
    }
    end_runtime(runtime);
}

typedef enum reception { ROOMY, SHORT, STRIDED, LATE, FROM_ANY, RECEPTIONS } reception;

static void receive_as(ptc_runtime *runtime, reception way, int64_t bytes, int32_t tag) {
    const int64_t stride = way == STRIDED ? 2 : 1, room = way == SHORT ? bytes - 1 : bytes + 1;
    unsigned char *buffer = new_blank(2 * bytes + 2), *sent = new_pattern(bytes, (uint64_t)tag);
    MPI_Datatype spaced;
    MPI_Type_create_resized(MPI_BYTE, 0, 2, &spaced);
    MPI_Type_commit(&spaced);
    if (way == LATE) {
        REQUIRE_OK(ptc_send(runtime, NULL, 0, MPI_BYTE, 0, 0));
        while (!ptc_transfer_probe(runtime, (ptc_envelope){PTC_CONTEXT_USER, 0, tag}, NULL, NULL)) {
            REQUIRE_OK(ptc_progress(runtime));
        }
    }
    ptc_request *request;
    REQUIRE_OK(ptc_irecv(runtime, buffer, room, way == STRIDED ? spaced : MPI_BYTE,
                         way == FROM_ANY ? PTC_ANY_VERTEX : 0, tag, &request));
    if (way != LATE) {
        REQUIRE_OK(ptc_send(runtime, NULL, 0, MPI_BYTE, 0, 0));
    }
    ptc_receipt receipt;
    CU_ASSERT_EQUAL(ptc_wait(runtime, &request, &receipt),
                    way == SHORT ? PTC_ERR_TRUNCATED : PTC_OK);
    REQUIRE(receipt.tag == tag && receipt.bytes == (way == SHORT ? room : bytes));
    for (int64_t at = 0; at < 2 * bytes + 2; at++) {
        const bool is_filled = at % stride == 0 && at / stride < receipt.bytes;
        REQUIRE(buffer[at] == (is_filled ? sent[at / stride] : 0));
    }
    MPI_Type_free(&spaced);
    free(buffer);
    free(sent);
}

/* After a long message the link probes, and may hand a receive's own buffer to MPI. */
static void long_packets_fill_exactly_their_receives(void) {
    static const int64_t sizes[] = {4001, 64 << 10, 192 << 10, 8, 70000, 70000, 200000};
    ptc_runtime *runtime = start_runtime(one_link, (ptc_settings){0});
    for (int32_t tag = 0; tag < RECEPTIONS * (int32_t)PTC_LENGTH(sizes); tag++) {
        const int64_t bytes = sizes[(size_t)tag % PTC_LENGTH(sizes)];
        if (ptc_runtime_vertex(runtime) == 1) {
            receive_as(runtime, (reception)(tag % RECEPTIONS), bytes, tag);
            continue;
        }
        unsigned char *buffer = new_pattern(bytes, (uint64_t)tag);
        REQUIRE_OK(ptc_recv(runtime, NULL, 0, MPI_BYTE, 1, 0, NULL));
        REQUIRE_OK(ptc_send(runtime, buffer, bytes, MPI_BYTE, 1, tag));
        free(buffer);
    }
    end_runtime(runtime);
}

/* A runtime that has failed keeps its memory, since MPI may still use it. That is no leak. */
static ptc_runtime *volatile failed[2];

static void an_error_in_mpi_is_returned(void) {
    ptc_runtime *runtime = failed[0] = start_runtime(one_link, (ptc_settings){0});
    int values[3] = {0};
    MPI_Datatype uncommitted;
    MPI_Type_vector(2, 1, 2, MPI_INT, &uncommitted);
    CU_ASSERT_EQUAL(ptc_send(runtime, values, 1, uncommitted, 0, 0), PTC_ERR_SYSTEM);
    CU_ASSERT_PTR_NOT_NULL(strcasestr(ptc_runtime_error(runtime), "invalid datatype"));
    MPI_Type_free(&uncommitted);
    CU_ASSERT_EQUAL(ptc_runtime_destroy(runtime), PTC_ERR_SYSTEM);
}

static void the_watchdog_says_who_waits_for_what(void) {
    ptc_runtime *runtime = failed[1] = start_runtime(one_link, (ptc_settings){.timeout_s = 0.05});
    ptc_vertex self = ptc_runtime_vertex(runtime);
    int value;
    REQUIRE(ptc_recv(runtime, &value, 1, MPI_INT, 1 - self, 6, NULL) == PTC_ERR_TIMEOUT);
    const char *message = ptc_runtime_error(runtime);
    CU_ASSERT_PTR_NOT_NULL(strstr(message, self == 0 ? "node 0" : "node 1"));
    CU_ASSERT_PTR_NOT_NULL(strstr(message, self == 0 ? "from vertex 1" : "from vertex 0"));
    CU_ASSERT_PTR_NOT_NULL(strstr(message, "tag 6"));
    CU_ASSERT_EQUAL(ptc_runtime_destroy(runtime), PTC_ERR_TIMEOUT);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(a_count_may_exceed_an_int),
        TEST_CASE(one_hop_keeps_envelopes_at_every_change_of_protocol),
        TEST_CASE(a_buffer_is_free_once_its_send_returns),
        TEST_CASE(long_packets_fill_exactly_their_receives),
        TEST_CASE(an_error_in_mpi_is_returned),
        TEST_CASE(the_watchdog_says_who_waits_for_what),
    };
    return run_mpi_suite(argc, argv, cases, PTC_LENGTH(cases));
}
