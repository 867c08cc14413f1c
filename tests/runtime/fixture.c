#include "fixture.h"

#include "link/ports.h"
#include "random.h"

#include <stdlib.h>

ptc_runtime *start_runtime(ptc_embedding_request request, ptc_settings settings) {
    ptc_embedding *embedding;
    ptc_runtime *runtime;
    REQUIRE_OK(ptc_embedding_share(MPI_COMM_WORLD, &request,
                                   ptc_settings_use_engine(&settings) ? PTC_ALL_VERTICES : 0,
                                   &embedding, NULL));
    REQUIRE_OK(ptc_runtime_attach(MPI_COMM_WORLD, embedding, &settings, &runtime, NULL));
    runtime->ports->may_probe |= runtime->rank % 2 == 0; /* so that a small host tests both ways */
    return runtime;
}

void end_runtime(ptc_runtime *runtime) {
    ptc_embedding *embedding = (ptc_embedding *)ptc_runtime_embedding(runtime);
    REQUIRE_OK(ptc_runtime_destroy(runtime));
    ptc_embedding_unshare(MPI_COMM_WORLD, embedding);
}

/* Differs from one chunk to the next, so that chunks out of order show. */
static unsigned char pattern_byte(uint64_t key, int64_t offset) {
    return (unsigned char)(((uint64_t)offset + 1) * key >> 56);
}

unsigned char *new_blank(int64_t bytes) {
    unsigned char *buffer = calloc((size_t)bytes + 1, 1);
    REQUIRE(buffer);
    return buffer;
}

unsigned char *new_pattern(int64_t bytes, uint64_t seed) {
    unsigned char *buffer = new_blank(bytes);
    uint64_t key = ptc_hash(seed + 1);
    for (int64_t offset = 0; offset < bytes; offset++) {
        buffer[offset] = pattern_byte(key, offset);
    }
    return buffer;
}

bool is_pattern(const unsigned char *buffer, int64_t bytes, uint64_t seed) {
    uint64_t key = ptc_hash(seed + 1);
    unsigned char differences = 0;
    for (int64_t offset = 0; offset < bytes; offset++) {
        differences |= buffer[offset] ^ pattern_byte(key, offset);
    }
    return differences == 0;
}
