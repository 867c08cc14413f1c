/* Making communicators.
 *
 * MPI's constructors block, and a rank inside one does not relay. So the members first agree on the
 * new contexts over the machine, and then wait in a barrier of MPI's own, still relaying. A member
 * leaves that barrier only when no other needs a relay to reach the constructor, so the constructor
 * finishes whatever the rest of the machine is waiting for. */
#include "constructors.h"

#include "bypass.h"
#include "mpi_request.h"
#include "waiting.h"

#include <stdlib.h>

/* Communicators that come from one call share their contexts, since they share no member. */
static ptc_request *start_agreement(ptc_comm *parent, uint32_t *context) {
    ptc_comm *whole = ptc_comm_whole(parent);
    *context = whole->rank == 0 ? ptc_comm_new_context() : 0;
    ptc_request *operation;
    ptc_job_check(ptc_allreduce(ptc_comm_group(whole), MPI_IN_PLACE, context, 1, MPI_UINT32_T,
                                MPI_MAX, &operation));
    return operation;
}

void ptc_comm_barrier(ptc_comm *comm) {
    ptc_request *barrier;
    ptc_job_check(ptc_barrier(ptc_comm_group(comm), &barrier));
    ptc_job_check(ptc_wait_and_release(barrier));
}

uint32_t ptc_agree_on_context(ptc_comm *parent) {
    uint32_t context;
    ptc_job_check(ptc_wait_and_release(start_agreement(parent, &context)));
    return context;
}

/* Nothing of the program's travels on the native communicator, so any tag is free. */
static void send_natively(const ptc_comm *comm, int to, int tag, const uint32_t *word) {
    MPI_Request request;
    MPI_Isend(word, 1, MPI_UINT32_T, to, tag, comm->native, &request);
    ptc_wait_native(&request, MPI_STATUS_IGNORE);
}

static void receive_natively(const ptc_comm *comm, int from, int tag, uint32_t *word) {
    MPI_Request request;
    MPI_Irecv(word, 1, MPI_UINT32_T, from, tag, comm->native, &request);
    ptc_wait_native(&request, MPI_STATUS_IGNORE);
}

/* A native barrier for the listed ranks alone, which also hands out the first one's `context`. A
 * NULL list means all ranks. */
static void barrier_among(const ptc_comm *comm, const int *members, int count, int tag,
                          uint32_t *context) {
    int first = members ? members[0] : 0;
    if (comm->rank != first) {
        send_natively(comm, first, tag, context);
        receive_natively(comm, first, tag, context);
        return;
    }
    for (int i = 1; i < count; i++) {
        receive_natively(comm, members ? members[i] : i, tag, &(uint32_t){0});
    }
    for (int i = 1; i < count; i++) {
        send_natively(comm, members ? members[i] : i, tag, context);
    }
}

/* Every member reports to the remote group's rank 0, and hears from it once its own group is there.
 */
static void report_across(const ptc_comm *comm) {
    uint32_t word = 0;
    send_natively(comm, 0, ptc_job.max_tag, &word);
    for (int rank = 0; comm->rank == 0 && rank < comm->size; rank++) {
        receive_natively(comm, rank, ptc_job.max_tag, &word);
    }
    for (int rank = 0; comm->rank == 0 && rank < comm->size; rank++) {
        send_natively(comm, rank, ptc_job.max_tag, &word);
    }
    receive_natively(comm, 0, ptc_job.max_tag, &word);
}

/* Open MPI's MPI_Comm_idup starts collectives on the parent as it goes along, and another one would
 * fall between them at different places on different ranks. */
void ptc_native_barrier(const ptc_comm *comm) {
    if (ptc_comm_is_inter(comm)) {
        report_across(comm);
        report_across(comm); /* the remote rank 0 joins this only when its own group is there */
    } else if (comm->had_idup) {
        barrier_among(comm, NULL, comm->size, ptc_job.max_tag, &(uint32_t){0});
    } else {
        MPI_Request request;
        MPI_Ibarrier(comm->native, &request);
        ptc_wait_native(&request, MPI_STATUS_IGNORE);
    }
}

/* Returns the new context once all the members are ready to call MPI's constructor. */
static uint32_t meet(ptc_comm *parent) {
    uint32_t context = ptc_agree_on_context(parent);
    ptc_native_barrier(parent);
    return context;
}

static int finish(uint32_t context, bool had_lock, int code, const MPI_Comm *result) {
    ptc_lock_resume(had_lock);
    if (code == MPI_SUCCESS && *result != MPI_COMM_NULL) {
        ptc_comm_register(*result, *result, context);
    }
    return code;
}

#define CONSTRUCTOR(name, ...)                                                                     \
    int ptc_##name(ptc_comm *parent, PTC_PARAMETERS(__VA_ARGS__), MPI_Comm *result) {              \
        uint32_t context = meet(parent);                                                           \
        bool had_lock = ptc_lock_suspend();                                                        \
        int code = name(parent->native, PTC_ARGUMENTS(__VA_ARGS__), result);                       \
        return finish(context, had_lock, code, result);                                            \
    }

#include "abi/constructors.def"

/* Duplicating runs the attributes' copy callbacks, which may communicate after the barrier. So the
 * members whose callbacks have finished must go on relaying. */
int ptc_MPI_Comm_dup(ptc_comm *parent, MPI_Comm *result) {
    uint32_t context = meet(parent);
    bool had_lock = ptc_lock_suspend();
    MPI_Request request;
    int code = MPI_Comm_idup(parent->native, result, &request);
    ptc_lock_resume(had_lock);
    PTC_TRY_MPI(code);
    PTC_TRY_MPI(ptc_wait_native(&request, MPI_STATUS_IGNORE));
    ptc_comm_register(*result, *result, context);
    return MPI_SUCCESS;
}

int ptc_MPI_Comm_dup_with_info(ptc_comm *parent, MPI_Info info, MPI_Comm *result) {
    PTC_TRY_MPI(ptc_MPI_Comm_dup(parent, result));
    return info == MPI_INFO_NULL ? MPI_SUCCESS : MPI_Comm_set_info(*result, info);
}

/* The members share no context of their own yet, so the native barrier hands out the new one. */
static int meet_group(const ptc_comm *parent, MPI_Group group, int tag, uint32_t *context) {
    int count, own;
    PTC_TRY_MPI(MPI_Group_rank(group, &own));
    if (own == MPI_UNDEFINED) {
        return MPI_SUCCESS;
    }
    MPI_Group whole;
    MPI_Comm_group(parent->native, &whole);
    int *members = ptc_ranks_in(group, whole, &count);
    MPI_Group_free(&whole);
    *context = own == 0 ? ptc_comm_new_context() : 0;
    barrier_among(parent, members, count, tag, context);
    free(members);
    return MPI_SUCCESS;
}

/* The last barrier takes the place of the allreduce on the machine's links. */
int ptc_MPI_Comm_create_group(ptc_comm *parent, MPI_Group group, int tag, MPI_Comm *result) {
    PTC_TRY_MPI(ptc_comm_conclude(parent, ptc_comm_is_inter(parent)
                                              ? MPI_ERR_COMM
                                              : ptc_check_envelope(parent, 0, tag, false)));
    uint32_t context = 0;
    PTC_TRY_MPI(meet_group(parent, group, tag, &context));
    bool had_lock = ptc_lock_suspend();
    int code = MPI_Comm_create_group(parent->native, group, tag, result);
    PTC_TRY_MPI(finish(context, had_lock, code, result));
    if (*result != MPI_COMM_NULL) {
        ptc_comm_barrier(ptc_comm_find(*result));
    }
    return MPI_SUCCESS;
}

static int check_bridge(const ptc_comm *local, const ptc_comm *bridge, int remote_leader, int tag) {
    if (!bridge) {
        return MPI_ERR_COMM;
    }
    bool is_other = remote_leader >= 0 && remote_leader < bridge->size &&
                    bridge->vertices[remote_leader] != local->vertices[local->rank];
    return is_other ? ptc_check_envelope(bridge, remote_leader, tag, false) : MPI_ERR_ARG;
}

/* The leaders offer each other a context over the machine, and the larger one is used. */
static uint32_t agree_across(ptc_comm *bridge, int remote_leader, int tag) {
    uint32_t own = ptc_comm_new_context(), theirs = 0;
    ptc_MPI_Sendrecv(&own, 1, MPI_UINT32_T, remote_leader, tag, &theirs, 1, MPI_UINT32_T,
                     remote_leader, tag, bridge, MPI_STATUS_IGNORE);
    return own > theirs ? own : theirs;
}

/* Only the leaders can talk, so the barrier of both groups is a barrier within each, an exchange
 * between the leaders, and another barrier. */
int ptc_MPI_Intercomm_create(MPI_Comm local_handle, int leader, MPI_Comm bridge_handle,
                             int remote_leader, int tag, MPI_Comm *result) {
    ptc_comm *local = ptc_comm_find(local_handle), *bridge = ptc_comm_find(bridge_handle);
    if (!local && ptc_comm_may_be_foreign(local_handle)) {
        PTC_BYPASS(true);
        return MPI_Intercomm_create(local_handle, leader, ptc_comm_native(bridge_handle),
                                    remote_leader, tag, result);
    }
    if (!local || ptc_comm_is_inter(local)) {
        return ptc_comm_raise(&ptc_world, MPI_ERR_COMM);
    }
    bool leads = local->rank == leader;
    PTC_TRY_MPI(ptc_comm_conclude(local, leader < 0 || leader >= local->size ? MPI_ERR_ARG
                                         : leads ? check_bridge(local, bridge, remote_leader, tag)
                                                 : MPI_SUCCESS));
    ptc_comm_barrier(local);
    uint32_t context = leads ? agree_across(bridge, remote_leader, tag) : 0;
    ptc_request *telling;
    ptc_job_check(ptc_bcast(ptc_comm_group(local), &context, 1, MPI_UINT32_T, leader, &telling));
    ptc_job_check(ptc_wait_and_release(telling));
    ptc_native_barrier(local);
    if (leads) {
        send_natively(bridge, remote_leader, tag, &context);
        receive_natively(bridge, remote_leader, tag, &(uint32_t){0});
    }
    ptc_native_barrier(local);
    bool had_lock = ptc_lock_suspend();
    int code = MPI_Intercomm_create(local->native, leader, ptc_comm_native(bridge_handle),
                                    remote_leader, tag, result);
    return finish(context, had_lock, code, result);
}

/* Open MPI gives the handle at once, and the context arrives with the request. */
static int finish_idup(ptc_comm *parent, bool had_lock, int code, MPI_Request companion,
                       const MPI_Comm *result, MPI_Request *request) {
    ptc_lock_resume(had_lock);
    PTC_TRY_MPI(code);
    parent->had_idup = true;
    ptc_comm *copy = ptc_comm_register(*result, parent->native, 0);
    ptc_mpi_request *record = ptc_mpi_request_create(parent);
    record->companion = companion;
    record->operation = start_agreement(parent, &copy->context);
    *request = record->handle;
    return MPI_SUCCESS;
}

int ptc_MPI_Comm_idup(ptc_comm *parent, MPI_Comm *result, MPI_Request *request) {
    MPI_Request companion = MPI_REQUEST_NULL;
    bool had_lock = ptc_lock_suspend();
    int code = MPI_Comm_idup(parent->native, result, &companion);
    return finish_idup(parent, had_lock, code, companion, result, request);
}

#ifdef PTC_HAS_MPI_4
int ptc_MPI_Comm_idup_with_info(ptc_comm *parent, MPI_Info info, MPI_Comm *result,
                                MPI_Request *request) {
    MPI_Request companion = MPI_REQUEST_NULL;
    bool had_lock = ptc_lock_suspend();
    int code = MPI_Comm_idup_with_info(parent->native, info, result, &companion);
    return finish_idup(parent, had_lock, code, companion, result, request);
}
#endif
