/* Starting runtimes on MPI_COMM_WORLD, and messages whose every byte can be checked. */
#ifndef PTC_TEST_FIXTURE_H
#define PTC_TEST_FIXTURE_H

#include "emulator.h"
#include "suite.h"

#define REQUIRE_OK(call) REQUIRE((call) == PTC_OK)

/* An embedding's request may leave anything NULL for its default. */
ptc_runtime *start_runtime(ptc_embedding_request request, ptc_settings settings);
void end_runtime(ptc_runtime *runtime);

/* The caller frees both. */
unsigned char *new_pattern(int64_t bytes, uint64_t seed);
unsigned char *new_blank(int64_t bytes);
bool is_pattern(const unsigned char *buffer, int64_t bytes, uint64_t seed);

#endif
