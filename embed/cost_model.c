#include "cost_model.h"

#include <math.h>

/* Each chunk pays one latency, and the pipeline takes hops - 1 chunks to fill. The sum is least at
 * the square root below. The upper limit bounds what a relay holds. */
int64_t ptc_cost_chunk_bytes(const ptc_link_figures *figures, int32_t hops, int64_t bytes) {
    int64_t chunk = PTC_MAX_CHUNK_BYTES;
    if (hops > 1) {
        double latency_bytes = figures->latency_us * figures->bandwidth_bytes_us;
        double best = sqrt((double)bytes * latency_bytes / (hops - 1));
        for (chunk = 16384; chunk < 1048576 && (double)chunk * M_SQRT2 < best;) {
            chunk *= 2;
        }
    }
    return chunk < bytes ? chunk : bytes;
}

double ptc_cost_round_us(const ptc_link_figures *figures, int32_t hops, int32_t load,
                         int64_t bytes) {
    if (hops == 0) {
        return 0;
    }
    double filling_bytes = (double)(hops - 1) * (double)ptc_cost_chunk_bytes(figures, hops, bytes);
    return figures->overhead_us + hops * figures->latency_us +
           ((double)load * (double)bytes + filling_bytes) / figures->bandwidth_bytes_us;
}
