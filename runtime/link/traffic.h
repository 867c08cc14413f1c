/* What a rank has sent: counters by link, and the trace of its hops. */
#ifndef PTC_TRAFFIC_H
#define PTC_TRAFFIC_H

#include "state/core.h"

/* Where the engine has counted for it. */
void ptc_traffic_set(ptc_runtime *runtime, int32_t port, int64_t messages, int64_t bytes);

/* One allocation, or NULL. */
struct ptc_trace *ptc_trace_create(void);
/* Both return NULL if there is no trace, or it is full. The second fills the record in. */
ptc_hop_record *ptc_trace_append(ptc_runtime *runtime);
ptc_hop_record *ptc_trace_hop(ptc_runtime *runtime, int32_t port, ptc_vertex source,
                              ptc_vertex target, int64_t bytes);

#endif
