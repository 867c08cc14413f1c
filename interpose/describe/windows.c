/* One-sided communication, with the messages of mpi/windows/epochs.c. */
#include "members.h"
#include "plan.h"
#include "type_recipe.h"

#include "handle_map.h"

/* What each member tells the others of a new window. */
enum { PART_BYTES = 32 };
enum { TAG_POSTED, TAG_COMPLETED };

typedef struct window {
    ptc_members *members;
    int32_t *targets, target_count; /* from MPI_Win_start, as ranks of the world */
    int32_t exposure;               /* the request of MPI_Win_post */
    bool is_dynamic;
    bool is_locked[]; /* by member; a lock that is only assumed is not */
} window;

static ptc_handle_map windows;

static window *find(ptc_described_call *call, MPI_Win handle) {
    window *own = handle ? ptc_handle_map_find(&windows, handle) : NULL;
    if (!own && handle != MPI_WIN_NULL) {
        ptc_omit(call, " on a window that did not come from its world. That takes no time.");
    }
    return own;
}

static void register_window(ptc_described_call *call, bool succeeded) {
    ptc_members *members = call->record;
    if (!succeeded) {
        ptc_members_destroy(call, members);
        return;
    }
    window *own = ptc_describe_allocate(1, sizeof *own + (size_t)members->local.count);
    own->members = members;
    own->is_dynamic = call->number == PTC_CALL_MPI_Win_create_dynamic;
    ptc_require_memory(ptc_handle_map_add(&windows, *(MPI_Win *)call->result, own));
}

static int create(ptc_described_call *call, MPI_Comm comm, MPI_Win *handle, bool is_shared) {
    ptc_members *parent = ptc_members_find(call, comm);
    if (!parent || ptc_members_have_sides(parent)) {
        return PTC_HAND_OVER;
    }
    if (is_shared && parent->local.count > 1) {
        ptc_omit(call, ". What ranks pass through shared memory crosses no link.");
    }
    call->record = ptc_members_copy(call, parent, ptc_members_new_context(parent));
    call->result = handle;
    call->then = register_window;
    ptc_plan_collective(parent, PTC_ALLGATHER, PART_BYTES);
    return ptc_plan_carry_out(call, PTC_BLOCKING);
}

int ptc_describe_MPI_Win_create_dynamic(ptc_described_call *call, MPI_Info info, MPI_Comm comm,
                                        MPI_Win *handle) {
    (void)info;
    return create(call, comm, handle, false);
}

static int access_window(ptc_described_call *call, MPI_Win handle, int rank,
                         MPI_Datatype target_type, int64_t bytes, int64_t reply_bytes, bool fetches,
                         MPI_Request *request) {
    const window *own = find(call, handle);
    ptc_op op = {
        .kind = PTC_OP_ACCESS, .bytes = bytes, .reply_bytes = reply_bytes, .fetches = fetches};
    if (own && bytes != PTC_NONE && (fetches ? reply_bytes : bytes) > 0 &&
        ptc_members_address(own->members, rank, &op) && ptc_bytes_of(1, target_type) != PTC_NONE) {
        const ptc_type_recipe recipe = ptc_type_recipe_write(target_type);
        free(recipe.bytes);
        op.bytes += recipe.length;
        ptc_plan_add(&op, 0);
    }
    if (request) {
        return ptc_plan_carry_out(call, (ptc_form){request, false});
    }
    ptc_number_release(ptc_plan_start(call));
    return PTC_HAND_OVER;
}

#define ITEMS(side) PTC_UNUSED(void *, side), COUNT side##_count, MPI_Datatype side##_type
#define BYTES(side) ptc_bytes_of(side##_count, side##_type)
#define OTHER_ITEMS PTC_EACH(PTC_UNUSED, void *, COUNT, MPI_Datatype)
#define TARGET                                                                                     \
    int rank, PTC_UNUSED(MPI_Aint, place), PTC_UNUSED(COUNT, target_count), MPI_Datatype target_type
#define ACCESS(plain, requesting, bytes, reply_bytes, fetches, ...)                                \
    int ptc_describe_##plain(ptc_described_call *call, __VA_ARGS__, MPI_Win handle) {              \
        return access_window(call, handle, rank, target_type, bytes, reply_bytes, fetches, NULL);  \
    }                                                                                              \
    int ptc_describe_##requesting(ptc_described_call *call, __VA_ARGS__, MPI_Win handle,           \
                                  MPI_Request *request) {                                          \
        return access_window(call, handle, rank, target_type, bytes, reply_bytes, fetches,         \
                             request);                                                             \
    }
#define ALLOCATION(name, is_shared)                                                                \
    int ptc_describe_##name(ptc_described_call *call,                                              \
                            PTC_EACH(PTC_UNUSED, MPI_Aint, UNIT, MPI_Info), MPI_Comm comm,         \
                            PTC_UNUSED(void *, base), MPI_Win *handle) {                           \
        return create(call, comm, handle, is_shared);                                              \
    }

#define COUNTED_CALLS(suffix)                                                                      \
    ACCESS(MPI_Put##suffix, MPI_Rput##suffix, BYTES(origin), 0, false, const ITEMS(origin),        \
           TARGET)                                                                                 \
    ACCESS(MPI_Get##suffix, MPI_Rget##suffix, 0, BYTES(target), true, OTHER_ITEMS, TARGET)         \
    ACCESS(MPI_Accumulate##suffix, MPI_Raccumulate##suffix, BYTES(origin), 0, false,               \
           const ITEMS(origin), TARGET, PTC_UNUSED(MPI_Op, op))                                    \
    ACCESS(MPI_Get_accumulate##suffix, MPI_Rget_accumulate##suffix,                                \
           op == MPI_NO_OP ? 0 : BYTES(origin), BYTES(target), true, const ITEMS(origin),          \
           OTHER_ITEMS, TARGET, MPI_Op op)                                                         \
    ALLOCATION(MPI_Win_allocate##suffix, false)                                                    \
    ALLOCATION(MPI_Win_allocate_shared##suffix, true)                                              \
    int ptc_describe_MPI_Win_create##suffix(                                                       \
        ptc_described_call *call, PTC_EACH(PTC_UNUSED, void *, MPI_Aint, UNIT, MPI_Info),          \
        MPI_Comm comm, MPI_Win *handle) {                                                          \
        return create(call, comm, handle, false);                                                  \
    }                                                                                              \
    PTC_NO_OPS(MPI_Win_shared_query##suffix, MPI_Win, int, MPI_Aint *, UNIT *, void *)

#define COUNT int
#define UNIT int
COUNTED_CALLS()
#undef COUNT
#undef UNIT
#ifdef PTC_HAS_LARGE_COUNTS
#define COUNT MPI_Count
#define UNIT MPI_Aint
COUNTED_CALLS(_c)
#endif

PTC_NO_OPS(MPI_Win_attach, MPI_Win, void *, MPI_Aint)
PTC_NO_OPS(MPI_Win_detach, MPI_Win, const void *)
PTC_NO_OPS(MPI_Win_get_attr, MPI_Win, int, void *, int *)
PTC_NO_OPS(MPI_Win_get_info, MPI_Win, MPI_Info *)
PTC_NO_OPS(MPI_Win_set_info, MPI_Win, MPI_Info)
PTC_NO_OPS(MPI_Win_get_group, MPI_Win, MPI_Group *)

/* A program that calls it again and again is watching its own memory. */
int ptc_describe_MPI_Win_sync(ptc_described_call *call, MPI_Win handle) {
    (void)handle;
    if (ptc_sink_decides()) {
        ptc_put(call, &(ptc_op){.kind = PTC_OP_COMPUTE});
    }
    return PTC_HAND_OVER;
}

int ptc_describe_MPI_Fetch_and_op(ptc_described_call *call, const void *origin, void *result,
                                  MPI_Datatype type, int rank, MPI_Aint place, MPI_Op op,
                                  MPI_Win handle) {
    (void)origin, (void)result, (void)place;
    const int64_t bytes = ptc_bytes_of(1, type);
    return access_window(call, handle, rank, type, op == MPI_NO_OP ? 0 : bytes, bytes, true, NULL);
}

int ptc_describe_MPI_Compare_and_swap(ptc_described_call *call, const void *origin,
                                      const void *compare, void *result, MPI_Datatype type,
                                      int rank, MPI_Aint place, MPI_Win handle) {
    (void)origin, (void)compare, (void)result, (void)place;
    return access_window(call, handle, rank, type, ptc_bytes_of(2, type), ptc_bytes_of(1, type),
                         true, NULL);
}

static int flush_all(ptc_described_call *call, const window *own, bool local) {
    if (own) {
        ptc_put(call, &(ptc_op){.kind = PTC_OP_FLUSH,
                                .context = own->members->context,
                                .peer = PTC_ANY,
                                .local = local});
    }
    return PTC_HAND_OVER;
}

static int flush(ptc_described_call *call, window *own, int rank, ptc_op op) {
    if (own && ptc_members_address(own->members, rank, &op)) {
        ptc_put(call, &op);
    }
    return PTC_HAND_OVER;
}

int ptc_describe_MPI_Win_flush(ptc_described_call *call, int rank, MPI_Win handle) {
    return flush(call, find(call, handle), rank, (ptc_op){.kind = PTC_OP_FLUSH});
}

int ptc_describe_MPI_Win_flush_local(ptc_described_call *call, int rank, MPI_Win handle) {
    return flush(call, find(call, handle), rank, (ptc_op){.kind = PTC_OP_FLUSH, .local = true});
}

int ptc_describe_MPI_Win_flush_all(ptc_described_call *call, MPI_Win handle) {
    return flush_all(call, find(call, handle), false);
}

int ptc_describe_MPI_Win_flush_local_all(ptc_described_call *call, MPI_Win handle) {
    return flush_all(call, find(call, handle), true);
}

int ptc_describe_MPI_Win_fence(ptc_described_call *call, int assertions, MPI_Win handle) {
    (void)assertions;
    const window *own = find(call, handle);
    flush_all(call, own, false);
    if (own) {
        ptc_plan_collective(own->members, PTC_BARRIER, 0);
    }
    return ptc_plan_carry_out(call, PTC_BLOCKING);
}

static void destroy(ptc_described_call *call, bool succeeded) {
    (void)succeeded;
    window *own = call->record;
    ptc_members_destroy(call, own->members);
    ptc_number_release(own->exposure);
    free(own->targets);
    free(own);
}

/* The handle is forgotten first, since another thread may be given it as soon as it is freed. */
int ptc_describe_MPI_Win_free(ptc_described_call *call, MPI_Win *handle) {
    call->record = handle ? find(call, *handle) : NULL;
    if (call->record) {
        ptc_describe_MPI_Win_fence(call, 0, *handle);
        ptc_handle_map_remove(&windows, *handle);
        call->then = destroy;
    }
    return PTC_HAND_OVER;
}

static void plan_lock(window *own, int rank, bool exclusive, int assertions) {
    ptc_op op = {.kind = PTC_OP_LOCK, .exclusive = exclusive};
    if (own && !(assertions & MPI_MODE_NOCHECK) && ptc_members_address(own->members, rank, &op) &&
        !own->is_locked[rank]) {
        own->is_locked[rank] = true;
        ptc_plan_add(&op, 0);
    }
}

int ptc_describe_MPI_Win_lock(ptc_described_call *call, int type, int rank, int assertions,
                              MPI_Win handle) {
    if (type == MPI_LOCK_EXCLUSIVE || type == MPI_LOCK_SHARED) {
        plan_lock(find(call, handle), rank, type == MPI_LOCK_EXCLUSIVE, assertions);
    }
    return ptc_plan_carry_out(call, PTC_BLOCKING);
}

int ptc_describe_MPI_Win_lock_all(ptc_described_call *call, int assertions, MPI_Win handle) {
    window *own = find(call, handle);
    for (int rank = 0; own && rank < own->members->local.count; rank++) {
        plan_lock(own, rank, false, assertions);
    }
    return ptc_plan_carry_out(call, PTC_BLOCKING);
}

static bool takes_lock_back(window *own, int rank) {
    const bool was_locked =
        own && rank >= 0 && rank < own->members->local.count && own->is_locked[rank];
    if (was_locked) {
        own->is_locked[rank] = false;
    }
    return was_locked;
}

int ptc_describe_MPI_Win_unlock(ptc_described_call *call, int rank, MPI_Win handle) {
    window *own = find(call, handle);
    return flush(call, own, rank,
                 (ptc_op){.kind = takes_lock_back(own, rank) ? PTC_OP_UNLOCK : PTC_OP_FLUSH});
}

int ptc_describe_MPI_Win_unlock_all(ptc_described_call *call, MPI_Win handle) {
    window *own = find(call, handle);
    flush_all(call, own, false);
    for (int rank = 0; own && rank < own->members->local.count; rank++) {
        if (takes_lock_back(own, rank)) {
            flush(call, own, rank, (ptc_op){.kind = PTC_OP_UNLOCK});
        }
    }
    return PTC_HAND_OVER;
}

/* In the window's own context, the end of an epoch cannot pass its accesses. */
static void plan_signals(const window *own, ptc_op_kind kind, int tag, const int32_t *peers,
                         int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        ptc_plan_add(
            &(ptc_op){.kind = kind, .context = own->members->context, .peer = peers[i], .tag = tag},
            0);
    }
}

int ptc_describe_MPI_Win_post(ptc_described_call *call, MPI_Group group, int assertions,
                              MPI_Win handle) {
    window *own = find(call, handle);
    if (own && group != MPI_GROUP_NULL && !own->exposure) {
        int32_t count, *origins = ptc_world_ranks_of(group, &count);
        plan_signals(own, PTC_OP_RECEIVE, TAG_COMPLETED, origins, count);
        own->exposure = ptc_plan_start(call);
        plan_signals(own, PTC_OP_SEND, TAG_POSTED, origins,
                     assertions & MPI_MODE_NOCHECK ? 0 : count);
        free(origins);
    }
    return ptc_plan_carry_out(call, PTC_BLOCKING);
}

int ptc_describe_MPI_Win_start(ptc_described_call *call, MPI_Group group, int assertions,
                               MPI_Win handle) {
    window *own = find(call, handle);
    if (own && group != MPI_GROUP_NULL && !own->targets) {
        own->targets = ptc_world_ranks_of(group, &own->target_count);
        plan_signals(own, PTC_OP_RECEIVE, TAG_POSTED, own->targets,
                     assertions & MPI_MODE_NOCHECK ? 0 : own->target_count);
    }
    return ptc_plan_carry_out(call, PTC_BLOCKING);
}

int ptc_describe_MPI_Win_complete(ptc_described_call *call, MPI_Win handle) {
    window *own = find(call, handle);
    if (own && own->targets) {
        flush_all(call, own, !own->is_dynamic);
        plan_signals(own, PTC_OP_SEND, TAG_COMPLETED, own->targets, own->target_count);
        free(own->targets);
        own->targets = NULL;
    }
    return ptc_plan_carry_out(call, PTC_BLOCKING);
}

int ptc_describe_MPI_Win_wait(ptc_described_call *call, MPI_Win handle) {
    window *own = find(call, handle);
    if (own) {
        ptc_await(call, own->exposure);
        own->exposure = 0;
    }
    return PTC_HAND_OVER;
}

int ptc_describe_MPI_Win_test(ptc_described_call *call, MPI_Win handle, int *done) {
    window *own = find(call, handle);
    if (!own || !own->exposure || !done) {
        return PTC_HAND_OVER;
    }
    const int32_t number = own->exposure;
    ptc_op test = {.kind = PTC_OP_WAIT, .requests = {&number, 1}, .wanted = 1, .polls = true};
    if (ptc_sink_decides()) {
        *done = ptc_ask(call, &test).found;
        own->exposure = *done ? 0 : number;
        ptc_number_release(*done ? number : 0);
        return *done ? PTC_UNDERNEATH(call, MPI_Win_wait(handle)) : MPI_SUCCESS;
    }
    const int code = PTC_UNDERNEATH(call, MPI_Win_test(handle, done));
    ptc_note_poll(&test, code == MPI_SUCCESS && *done);
    if (code == MPI_SUCCESS && *done) {
        ptc_put_wait(call, number);
        own->exposure = 0;
    }
    return code;
}
