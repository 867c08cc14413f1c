/* More bytes in one call than an int can count. */
#include "../runtime/fixture.h"

#include <ptcube/collectives.h>
#include <stdlib.h>

static void a_broadcast_passes_2_gib(void) {
    enum { STRIDE = 1000003 };
    const int64_t bytes = (INT64_C(1) << 31) + 4097;
    ptc_runtime *runtime =
        start_runtime((ptc_embedding_request){.machine = "cube:1"}, (ptc_settings){0});
    ptc_group *group = ptc_runtime_group(runtime);
    /* The root's untouched pages take no memory. */
    unsigned char *buffer = new_blank(bytes);
    bool is_root = ptc_group_member(group) == 1;
    for (int64_t at = bytes - 1; at >= 0; at -= STRIDE) {
        buffer[at] = is_root ? (unsigned char)(at % 251 + 1) : 0;
        buffer[at / 2] = is_root ? buffer[at / 2] : UINT8_MAX;
    }
    REQUIRE_OK(ptc_bcast(group, buffer, bytes, MPI_BYTE, 1, NULL));
    for (int64_t at = bytes - 1; at >= 0; at -= STRIDE) {
        CU_ASSERT_EQUAL(buffer[at], at % 251 + 1);
        CU_ASSERT_NOT_EQUAL(buffer[at / 2], UINT8_MAX);
    }
    free(buffer);
    end_runtime(runtime);
}

int main(int argc, char **argv) {
    const test_case cases[] = {TEST_CASE(a_broadcast_passes_2_gib)};
    return run_mpi_suite(argc, argv, cases, PTC_LENGTH(cases));
}
