#include "communicator.h"

#include "bypass.h"
#include "exec/collective.h"
#include "handle_map.h"
#include "messages.h"

#include <stdlib.h>

enum {
    WORLD_CONTEXT = PTC_CONTEXT_WINDOWS + 1,
    SELF_CONTEXT = WORLD_CONTEXT + PTC_CONTEXTS_A_COMM,
    FIRST_NEW_CONTEXT = SELF_CONTEXT + PTC_CONTEXTS_A_COMM
};

ptc_comm ptc_world;
static ptc_handle_map comms;

int *ptc_ranks_in(MPI_Group group, MPI_Group whole, int *count) {
    MPI_Group_size(group, count);
    int *ranks = ptc_job_allocate(2 * (int64_t)*count, sizeof *ranks);
    for (int rank = 0; rank < *count; rank++) {
        ranks[*count + rank] = rank;
    }
    MPI_Group_translate_ranks(group, *count, ranks + *count, whole, ranks);
    return ranks;
}

/* The members are `first` and then `second`, which is the local group if `inter`. */
static ptc_comm describe(const ptc_vertex *first, int first_size, const ptc_vertex *second,
                         int second_size, bool inter, uint32_t context) {
    ptc_comm comm = {.native = MPI_COMM_NULL,
                     .size = first_size + (inter ? 0 : second_size),
                     .local_size = inter ? second_size : 0,
                     .context = context,
                     .references = 1};
    comm.vertices = ptc_job_allocate(first_size + second_size, sizeof *comm.vertices);
    comm.ranks = ptc_job_allocate(ptc_runtime_vertex_count(ptc_job.runtime), sizeof *comm.ranks);
    for (int i = 0; i < first_size + second_size; i++) {
        comm.vertices[i] = i < first_size ? first[i] : second[i - first_size];
        comm.ranks[comm.vertices[i]] = i < comm.size ? i : i - comm.size;
    }
    comm.rank = comm.ranks[ptc_runtime_vertex(ptc_job.runtime)];
    return comm;
}

static ptc_comm *on_heap(ptc_comm described) {
    ptc_comm *comm = ptc_job_allocate(1, sizeof *comm);
    *comm = described;
    return comm;
}

ptc_comm *ptc_comm_copy(const ptc_comm *comm, uint32_t context) {
    return on_heap(describe(comm->vertices, comm->size, comm->vertices + comm->size,
                            comm->local_size, ptc_comm_is_inter(comm), context));
}

ptc_comm *ptc_comm_local(ptc_comm *comm) {
    if (!comm->local) {
        comm->local =
            on_heap(describe(comm->vertices + comm->size, comm->local_size, NULL, 0, false,
                             comm->context + PTC_FOR_LOCAL_GROUP - PTC_FOR_COLLECTIVES));
    }
    return comm->local;
}

/* Both groups must list the members in the same order. */
ptc_comm *ptc_comm_whole(ptc_comm *comm) {
    if (ptc_comm_is_inter(comm) && !comm->both) {
        const ptc_vertex *remote = comm->vertices, *local = remote + comm->size;
        comm->both = on_heap(
            *remote < *local
                ? describe(remote, comm->size, local, comm->local_size, false, comm->context)
                : describe(local, comm->local_size, remote, comm->size, false, comm->context));
    }
    return comm->both ? comm->both : comm;
}

/* The caller frees the list. */
static ptc_vertex *vertices_of(MPI_Comm comm, bool remote, int *count) {
    MPI_Group members, everyone;
    remote ? MPI_Comm_remote_group(comm, &members) : MPI_Comm_group(comm, &members);
    MPI_Comm_group(ptc_job.world, &everyone);
    ptc_vertex *vertices = ptc_ranks_in(members, everyone, count);
    MPI_Group_free(&members);
    MPI_Group_free(&everyone);
    return vertices;
}

static void fill_record(ptc_comm *comm, MPI_Comm native, MPI_Comm like, uint32_t context) {
    int inter = false, local_size, remote_size = 0;
    MPI_Comm_test_inter(like, &inter);
    ptc_vertex *local = vertices_of(like, false, &local_size);
    ptc_vertex *remote = inter ? vertices_of(like, true, &remote_size) : NULL;
    *comm = describe(remote, remote_size, local, local_size, inter, context);
    comm->native = native;
    free(local);
    free(remote);
    if (ptc_comm_look_up(native)) { /* another thread has just freed what had this handle */
        ptc_handle_map_remove(&comms, native);
    }
    if (!ptc_handle_map_add(&comms, native, comm)) {
        ptc_job_stop("out of memory");
    }
}

ptc_comm *ptc_comm_register(MPI_Comm native, MPI_Comm like, uint32_t context) {
    ptc_comm *comm = ptc_job_allocate(1, sizeof *comm);
    fill_record(comm, native, like, context);
    return comm;
}

void ptc_comms_start(void) {
    fill_record(&ptc_world, ptc_job.world, ptc_job.world, WORLD_CONTEXT);
    ptc_comm_register(MPI_COMM_SELF, MPI_COMM_SELF, SELF_CONTEXT);
}

void ptc_comms_stop(void) {
    for (size_t slot = 0; slot < comms.capacity; slot++) {
        if (comms.slots[slot].record) {
            ptc_comm_release(comms.slots[slot].record);
        }
    }
    ptc_handle_map_release(&comms);
}

ptc_comm *ptc_comm_look_up(MPI_Comm native) {
    return ptc_handle_map_find(&comms, native);
}

/* Each vertex draws from its own share of the numbers, so none is ever used twice. A message that
 * outlives its communicator can then never match a receive on another one. */
uint32_t ptc_comm_new_context(void) {
    static int64_t issued;
    int64_t serial = issued++ * ptc_world.size + ptc_world.rank;
    int64_t context = FIRST_NEW_CONTEXT + serial * PTC_CONTEXTS_A_COMM;
    if (context > INT32_MAX - PTC_CONTEXTS_A_COMM) {
        ptc_job_stop("the program's rank %d has led the making of %lld communicators, "
                     "windows, files and persistent collectives, which is the "
                     "limit for a guest of this size; reuse some",
                     ptc_world.rank, (long long)issued);
    }
    return (uint32_t)context;
}

void ptc_comm_release(ptc_comm *comm) {
    if (--comm->references > 0) {
        return;
    }
    if (comm->group) {
        ptc_group_destroy(comm->group);
    }
    if (comm->local) {
        ptc_comm_release(comm->local);
    }
    if (comm->both) {
        ptc_comm_release(comm->both);
    }
    free(comm->vertices);
    free(comm->ranks);
    free(comm->neighbourhood);
    if (comm != &ptc_world) {
        free(comm);
    }
}

ptc_group *ptc_comm_group(ptc_comm *comm) {
    if (!comm->group) {
        ptc_job_check(ptc_group_attach(ptc_job.runtime, comm->vertices, comm->size,
                                       comm->context + PTC_FOR_COLLECTIVES, &comm->group));
        ptc_group_set_native(comm->group, ptc_job.settings.variant == PTC_RUN_NATIVE);
    }
    return comm->group;
}

static bool has_handler(MPI_Comm comm, MPI_Errhandler wanted) {
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(comm, &handler);
    bool has = handler == wanted;
    MPI_Errhandler_free(&handler);
    return has;
}

void ptc_abort_if_fatal(MPI_Errhandler handler, int code) {
    if (handler == MPI_ERRORS_ARE_FATAL) {
        char text[MPI_MAX_ERROR_STRING];
        int length;
        MPI_Error_string(code, text, &length);
        ptc_warn("ptcube", "the program's rank %d, in %s: %s", ptc_world.rank,
                 ptc_call_name(ptc_thread.call), text);
        MPI_Abort(MPI_COMM_WORLD, code);
    }
    MPI_Errhandler_free(&handler);
}

int ptc_comm_raise(ptc_comm *comm, int code) {
    bool freed = comm->native == MPI_COMM_NULL;
    if (freed && comm->returned_errors) {
        return code;
    }
    MPI_Comm handle = freed ? MPI_COMM_WORLD : ptc_comm_public(comm->native);
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(handle, &handler);
    ptc_abort_if_fatal(handler, code);
    bool had_lock = ptc_lock_suspend();
    MPI_Comm_call_errhandler(handle, code);
    ptc_lock_resume(had_lock);
    return code;
}

int ptc_code_of_failure(ptc_status status) {
    if (status == PTC_ERR_TRUNCATED) {
        return MPI_ERR_TRUNCATE;
    }
    if (status != PTC_ERR_INPUT) {
        ptc_job_stop_on_fault(status);
    }
    if (has_handler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL)) {
        ptc_warn("ptcube", "%s", ptc_runtime_error(ptc_job.runtime));
    }
    return MPI_ERR_ARG;
}

/* The record stays while MPI runs the attributes' callbacks, which may use the communicator. By the
 * time that this thread has the lock again, another may have been given the same handle. */
int ptc_MPI_Comm_free(MPI_Comm *handle) {
    ptc_comm *comm = handle ? ptc_comm_find(*handle) : NULL;
    if (comm == &ptc_world) {
        return ptc_comm_raise(comm, MPI_ERR_COMM);
    }
    if (comm) {
        comm->returned_errors = has_handler(comm->native, MPI_ERRORS_RETURN);
    }
    bool had_lock = ptc_lock_suspend();
    int code = MPI_Comm_free(handle);
    ptc_lock_resume(had_lock);
    if (comm && code == MPI_SUCCESS) {
        if (ptc_comm_look_up(comm->native) == comm) {
            ptc_handle_map_remove(&comms, comm->native);
        }
        comm->native = MPI_COMM_NULL;
        ptc_comm_release(comm);
    }
    return code;
}

int ptc_MPI_Comm_disconnect(MPI_Comm *handle) {
    if (handle && !ptc_comm_find(*handle) && ptc_comm_may_be_foreign(*handle)) {
        ptc_bypass bypass = ptc_bypass_begin(false);
        int code = MPI_Comm_disconnect(handle);
        ptc_bypass_end(bypass);
        return code;
    }
    return ptc_MPI_Comm_free(handle);
}

/* Errors that concern no communicator go to the real MPI_COMM_WORLD, so it gets the handler too. */
int ptc_MPI_Comm_set_errhandler(MPI_Comm handle, MPI_Errhandler handler) {
    PTC_TRY_MPI(MPI_Comm_set_errhandler(ptc_comm_native(handle), handler));
    return ptc_comm_public(handle) == MPI_COMM_WORLD
               ? MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler)
               : MPI_SUCCESS;
}

int ptc_MPI_Errhandler_set(MPI_Comm handle, MPI_Errhandler handler) {
    return ptc_MPI_Comm_set_errhandler(handle, handler);
}
