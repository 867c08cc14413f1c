/* Starting, inspecting and ending a runtime. */
#include "hosts/host.h"
#include "link/traffic.h"
#include "link/wiring.h"
#include "platform.h"
#include "protocol/drain.h"
#include "protocol/known_types.h"
#include "protocol/live_state.h"
#include "protocol/matching.h"
#include "protocol/progress.h"
#include "settings.h"

#include <stdlib.h>

/* One allocation, so that a short message touches few cache lines. */
typedef struct whole_runtime {
    ptc_runtime core;
    ptc_matching matching;
    ptc_requests requests;
    ptc_event_loop loop;
    ptc_known_types types;
    ptc_streams streams;
    ptc_drain_state drain;
} whole_runtime;

static ptc_runtime *allocate(void) {
    whole_runtime *whole = calloc(1, sizeof *whole);
    if (!whole) {
        return NULL;
    }
    whole->core = (ptc_runtime){.matching = &whole->matching,
                                .requests = &whole->requests,
                                .loop = &whole->loop,
                                .types = &whole->types,
                                .streams = &whole->streams,
                                .drain = &whole->drain};
    ptc_pool_init(&whole->core.buffers);
    ptc_pool_init(&whole->core.records);
    ptc_list_init(&whole->requests.callbacks);
    ptc_list_init(&whole->matching.posted_any);
    ptc_list_init(&whole->matching.unexpected);
    whole->streams.next_tag = PTC_TAG_FIRST_STREAM;
    return &whole->core;
}

static ptc_status set_up(ptc_runtime *runtime, const ptc_settings *settings) {
    MPI_Comm_rank(runtime->comm, &runtime->rank);
    int *max_tag, known;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &max_tag, &known);
    runtime->max_tag = known ? *max_tag : INT16_MAX;

    PTC_TRY(ptc_settings_compare(runtime->comm, settings, &runtime->error));
    PTC_TRY(ptc_settings_adopt(runtime, settings));
    PTC_TRY(ptc_wiring_create(runtime));
    runtime->flows = calloc((size_t)runtime->peers->node_count, sizeof(ptc_flow *));
    if (settings->trace) {
        runtime->trace = ptc_trace_create();
    }
    if (!runtime->flows || (settings->trace && !runtime->trace)) {
        return PTC_FAIL_MEMORY(&runtime->error);
    }
    runtime->loop->patience_s = runtime->settings.timeout_s;
    if (ptc_settings_use_engine(&runtime->settings)) {
        return PTC_OK;
    }
    PTC_TRY(ptc_drain_prepare(runtime));
    return ptc_links_open(runtime);
}

static void release(ptc_runtime *runtime) {
    if (runtime->destroy_extension) {
        runtime->destroy_extension(runtime->extension);
    }
    ptc_platform_release(runtime);
    ptc_live_close(runtime);
    ptc_links_close(runtime);
    ptc_wiring_destroy(runtime);
    free(runtime->flows);
    free(runtime->trace);
    free((int *)runtime->settings.node_ranks);
    /* After a fault MPI may still use the buffers, and the other ranks may never come. */
    if (runtime->fault == PTC_OK) {
        ptc_pool_destroy(&runtime->buffers);
        ptc_pool_destroy(&runtime->records);
        if (runtime->owned_embedding) {
            ptc_embedding_unshare(runtime->comm, runtime->owned_embedding);
        }
        MPI_Comm_free(&runtime->comm);
        free(runtime);
    }
}

ptc_status ptc_runtime_attach(MPI_Comm comm, const ptc_embedding *embedding,
                              const ptc_settings *settings, ptc_runtime **runtime,
                              ptc_error *error) {
    *runtime = NULL;
    MPI_Comm own_comm;
    if (MPI_Comm_dup(comm, &own_comm) != MPI_SUCCESS) {
        return PTC_FAIL(error, PTC_ERR_SYSTEM, "MPI could not duplicate the communicator");
    }
    bool oversubscribed = ptc_host_oversubscribed(own_comm);
    ptc_runtime *fresh = allocate();
    ptc_status status = ptc_agree(comm, fresh ? PTC_OK : PTC_FAIL_MEMORY(error), error);
    if (!fresh || status != PTC_OK) {
        free(fresh);
        MPI_Comm_free(&own_comm);
        return status;
    }
    fresh->comm = own_comm;
    fresh->embedding = embedding;
    fresh->oversubscribed = oversubscribed;
    status = ptc_agree(comm, set_up(fresh, settings), &fresh->error);
    if (status == PTC_OK && ptc_settings_use_engine(&fresh->settings)) {
        status = ptc_agree(comm, ptc_live_open(fresh), &fresh->error);
    }
    if (status != PTC_OK) {
        ptc_error_format(error, "%s", fresh->error.message);
        fresh->fault = PTC_OK;
        release(fresh);
        return status;
    }
    MPI_Comm_set_errhandler(own_comm, MPI_ERRORS_RETURN);
    if (!fresh->live) {
        ptc_links_listen(fresh);
    }
    fresh->origin_s = ptc_wall_s();
    *runtime = fresh;
    return PTC_OK;
}

ptc_status ptc_runtime_destroy(ptc_runtime *runtime) {
    if (!runtime) {
        return PTC_OK;
    }
    ptc_status status = ptc_relay(runtime);
    release(runtime);
    return status;
}

const char *ptc_runtime_error(const ptc_runtime *runtime) {
    return runtime->error.message;
}

ptc_error *ptc_runtime_error_slot(ptc_runtime *runtime) {
    return &runtime->error;
}

ptc_vertex ptc_runtime_vertex(const ptc_runtime *runtime) {
    return runtime->vertex;
}

int32_t ptc_runtime_vertex_count(const ptc_runtime *runtime) {
    return runtime->peers->node_count;
}

int32_t ptc_runtime_degree(const ptc_runtime *runtime) {
    return runtime->vertex == PTC_NONE ? 0 : ptc_network_degree(runtime->peers, runtime->vertex);
}

ptc_vertex ptc_runtime_neighbour(const ptc_runtime *runtime, int32_t index) {
    if (index < 0 || index >= ptc_runtime_degree(runtime)) {
        return PTC_NONE;
    }
    return runtime->peers->arc_head[runtime->peers->first_arc[runtime->vertex] + index];
}

const ptc_embedding *ptc_runtime_embedding(const ptc_runtime *runtime) {
    return runtime->embedding;
}

const ptc_settings *ptc_runtime_settings(const ptc_runtime *runtime) {
    return &runtime->settings;
}

const ptc_network *ptc_runtime_peers(const ptc_runtime *runtime) {
    return runtime->peers;
}

ptc_node ptc_runtime_node(const ptc_runtime *runtime) {
    return runtime->node;
}

bool ptc_runtime_oversubscribed(const ptc_runtime *runtime) {
    return runtime->oversubscribed;
}

void ptc_runtime_set_extension(ptc_runtime *runtime, void *extension, void (*destroy)(void *)) {
    runtime->extension = extension;
    runtime->destroy_extension = destroy;
}

void *ptc_runtime_extension(const ptc_runtime *runtime) {
    return runtime->extension;
}
