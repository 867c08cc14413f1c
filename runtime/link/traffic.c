#include "traffic.h"

#include "ports.h"
#include "wiring.h"

#include <stdlib.h>

struct ptc_trace {
    int64_t hops; /* those too that found no room */
    ptc_hop_record records[PTC_MAX_HOP_RECORDS];
};

int32_t ptc_runtime_link_count(const ptc_runtime *runtime) {
    return runtime->port_count;
}

ptc_status ptc_runtime_link_traffic(const ptc_runtime *runtime, int32_t index, ptc_node *far_end,
                                    int64_t *messages, int64_t *bytes) {
    if (index < 0 || index >= runtime->port_count) {
        return PTC_ERR_INPUT;
    }
    *far_end = ptc_wiring_node_at(runtime, ptc_wiring_beyond(runtime, index));
    *messages = runtime->ports->at[index].messages;
    *bytes = runtime->ports->at[index].bytes;
    return PTC_OK;
}

int64_t ptc_runtime_peak_buffer_bytes(const ptc_runtime *runtime) {
    return runtime->buffers.peak_bytes;
}

void ptc_traffic_set(ptc_runtime *runtime, int32_t port, int64_t messages, int64_t bytes) {
    runtime->ports->at[port].messages = messages;
    runtime->ports->at[port].bytes = bytes;
}

struct ptc_trace *ptc_trace_create(void) {
    return calloc(1, sizeof(struct ptc_trace));
}

ptc_hop_record *ptc_trace_append(ptc_runtime *runtime) {
    struct ptc_trace *trace = runtime->trace;
    return trace && trace->hops++ < PTC_MAX_HOP_RECORDS ? &trace->records[trace->hops - 1] : NULL;
}

ptc_hop_record *ptc_trace_hop(ptc_runtime *runtime, int32_t port, ptc_vertex source,
                              ptc_vertex target, int64_t bytes) {
    ptc_hop_record *record = ptc_trace_append(runtime);
    if (record) {
        const double now_s = ptc_wall_s();
        const ptc_node far_end = ptc_wiring_node_at(runtime, ptc_wiring_beyond(runtime, port));
        *record = (ptc_hop_record){now_s, now_s, source, target, runtime->node, far_end, bytes};
    }
    return record;
}

const ptc_hop_record *ptc_runtime_trace(const ptc_runtime *runtime, int64_t *count,
                                        int64_t *dropped) {
    const int64_t hops = runtime->trace ? runtime->trace->hops : 0;
    *count = hops < PTC_MAX_HOP_RECORDS ? hops : PTC_MAX_HOP_RECORDS;
    *dropped = hops - *count;
    return runtime->trace ? runtime->trace->records : NULL;
}
