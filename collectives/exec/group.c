#include "group.h"

#include "algorithms/native/plans.h"
#include "algorithms/patterns/shape.h"
#include "emulator.h"
#include "failure.h"

#include <stdlib.h>
#include <string.h>

static const uint32_t FIRST_PUBLIC_CONTEXT = UINT32_C(1) << 31;

static void destroy_shared_state(void *extension) {
    ptc_shared_state *shared = extension;
    ptc_group_destroy(shared->whole);
    while (shared->idle_executions) {
        ptc_execution *run = shared->idle_executions;
        shared->idle_executions = run->next_idle;
        ptc_execution_destroy(run);
    }
    free(shared);
}

static ptc_shared_state *shared_state_of(ptc_runtime *runtime) {
    ptc_shared_state *shared = ptc_runtime_extension(runtime);
    if (!shared && (shared = calloc(1, sizeof *shared))) {
        shared->runtime = runtime;
        shared->terms = ptc_cost_terms_of(ptc_runtime_embedding(runtime),
                                          &ptc_runtime_settings(runtime)->figures);
        shared->terms.crowded = ptc_runtime_settings(runtime)->clock == PTC_CLOCK_WALL &&
                                ptc_runtime_oversubscribed(runtime);
        shared->counts_arithmetic = ptc_runtime_settings(runtime)->compute > 0;
        ptc_runtime_set_extension(runtime, shared, destroy_shared_state);
    }
    return shared;
}

static bool is_whole_routed_guest(const ptc_group *group, const ptc_runtime *runtime) {
    bool whole = ptc_runtime_settings(runtime)->mode == PTC_MODE_ROUTED &&
                 group->size == ptc_runtime_vertex_count(runtime);
    for (int32_t member = 0; whole && member < group->size; member++) {
        whole = ptc_group_peer(group, member) == member;
    }
    return whole;
}

static int32_t find_member(const ptc_vertex *peers, int32_t size, ptc_vertex own) {
    for (int32_t member = 0; peers && member < size; member++) {
        if (peers[member] == own) {
            return member;
        }
    }
    return !peers && own < size ? own : PTC_NONE;
}

ptc_status ptc_group_attach(ptc_runtime *runtime, const ptc_vertex *peers, int32_t size,
                            uint32_t context, ptc_group **group) {
    *group = NULL;
    int32_t member = find_member(peers, size, ptc_runtime_vertex(runtime));
    if (member == PTC_NONE) {
        return PTC_FAIL(
            ptc_runtime_error_slot(runtime), PTC_ERR_INPUT,
            "only a group's own vertices may create it, and this rank holds none of them");
    }
    ptc_shared_state *shared = shared_state_of(runtime);
    size_t peer_bytes = peers ? (size_t)size * sizeof *peers : 0;
    ptc_group *fresh = shared ? calloc(1, sizeof *fresh + peer_bytes) : NULL;
    if (!fresh) {
        return PTC_FAIL_MEMORY(ptc_runtime_error_slot(runtime));
    }
    fresh->shared = shared;
    fresh->peers = peers ? memcpy(fresh + 1, peers, peer_bytes) : NULL;
    fresh->size = size;
    fresh->member = member;
    fresh->petersen = ptc_are_whole_modules(ptc_runtime_peers(runtime), fresh->peers, fresh->size);
    fresh->embedding =
        is_whole_routed_guest(fresh, runtime) ? ptc_runtime_embedding(runtime) : NULL;
    fresh->context = context;
    fresh->holders = 1;
    *group = fresh;
    if (ptc_runtime_describes(runtime)) {
        ptc_group_describe(fresh);
    }
    return PTC_OK;
}

ptc_group *ptc_runtime_group(ptc_runtime *runtime) {
    ptc_shared_state *shared = shared_state_of(runtime);
    if (shared && !shared->whole) {
        ptc_group_attach(runtime, NULL, ptc_runtime_vertex_count(runtime), PTC_CONTEXT_COLLECTIVES,
                         &shared->whole);
    }
    return shared ? shared->whole : NULL;
}

static ptc_status check_vertices(const ptc_network *guest, const ptc_vertex *vertices,
                                 int32_t count, bool *listed, ptc_error *error) {
    for (int32_t i = 0; i < count; i++) {
        if (vertices[i] < 0 || vertices[i] >= guest->node_count) {
            return PTC_FAIL(error, PTC_ERR_INPUT, "%s has no vertex %d: they run from 0 to %d",
                            guest->spec, vertices[i], guest->node_count - 1);
        }
        if (listed[vertices[i]]) {
            return PTC_FAIL(error, PTC_ERR_INPUT, "the group lists vertex %d twice", vertices[i]);
        }
        listed[vertices[i]] = true;
    }
    return PTC_OK;
}

ptc_status ptc_group_create(ptc_runtime *runtime, const ptc_vertex *vertices, int32_t count,
                            int32_t tag, ptc_group **group) {
    *group = NULL;
    ptc_error *error = ptc_runtime_error_slot(runtime);
    if (!vertices || count < 1) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "a group needs at least one vertex");
    }
    if (tag < 0) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "the group's tag %d is negative", tag);
    }
    const ptc_network *guest = ptc_runtime_peers(runtime);
    bool *listed = calloc((size_t)guest->node_count, sizeof *listed);
    ptc_status status =
        listed ? check_vertices(guest, vertices, count, listed, error) : PTC_FAIL_MEMORY(error);
    free(listed);
    PTC_TRY(status);
    return ptc_group_attach(runtime, vertices, count, FIRST_PUBLIC_CONTEXT + (uint32_t)tag, group);
}

void ptc_group_destroy(ptc_group *group) {
    if (!group || --group->holders > 0) {
        return;
    }
    for (int i = 0; i < PTC_CACHED_PROGRAMS; i++) {
        ptc_schedule_release(&group->programs[i].schedule);
    }
    ptc_executions_forget(group->shared); /* another group may get this one's address */
    if (group->shared->whole == group) {
        group->shared->whole = NULL;
    }
    free(group);
}

int32_t ptc_group_size(const ptc_group *group) {
    return group ? group->size : 0;
}

int32_t ptc_group_member(const ptc_group *group) {
    return group ? group->member : PTC_NONE;
}

ptc_status ptc_group_set_algorithm(ptc_group *group, const char *operation, const char *algorithm) {
    if (!group) {
        return PTC_ERR_INPUT;
    }
    ptc_error *error = ptc_runtime_error_slot(group->shared->runtime);
    ptc_operation found;
    PTC_TRY(ptc_operation_find(operation ? operation : "", &found, error));
    if (!algorithm) {
        group->preferred[found] = NULL;
        return PTC_OK;
    }
    return ptc_algorithm_find(found, algorithm, &group->preferred[found], error);
}

void ptc_group_set_native(ptc_group *group, bool native) {
    if (!group) {
        return;
    }
    group->native = native;
    /* On the other clocks, planning inside a call costs no time. */
    if (native && group->embedding &&
        ptc_runtime_settings(group->shared->runtime)->clock == PTC_CLOCK_WALL) {
        ptc_plans_make_ahead(group->embedding);
    }
}

const char *ptc_group_last_algorithm(const ptc_group *group) {
    return group && group->last_algorithm ? group->last_algorithm->name : NULL;
}
