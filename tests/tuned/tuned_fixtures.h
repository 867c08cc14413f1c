/* What the tests of `tuned` share. */
#ifndef PTC_TUNED_FIXTURES_H
#define PTC_TUNED_FIXTURES_H

#include "embed_fixtures.h"

typedef struct figures {
    int32_t dilation;
    double mean_dilation;
    int32_t congestion;
    int32_t round_congestion;
    double exchange_us;
    double hop_bytes;
} figures;

ptc_tuning tuning_for(ptc_objective objective, int64_t effort_steps);

/* These end the test program unless the embedding is sound. */
ptc_embedding *make_tuned(ptc_embedding_request request, ptc_tuning tuning);
figures figures_of(ptc_embedding_request request, ptc_tuning tuning);

#endif
