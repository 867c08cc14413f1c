/* The extremes, on two ranks: a count past 32 bits, and a wait that never ends. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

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

static void the_watchdog_says_who_waits_for_what(void) {
    ptc_runtime *runtime = start_runtime(one_link, (ptc_settings){.timeout_s = 0.05});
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
        TEST_CASE(the_watchdog_says_who_waits_for_what),
    };
    return run_mpi_suite(argc, argv, cases, PTC_LENGTH(cases));
}
