/* Making and freeing communicators. */
#include "members.h"
#include "plan.h"

static void adopt(ptc_described_call *call, bool succeeded) {
    if (succeeded && *(MPI_Comm *)call->result != MPI_COMM_NULL) {
        call->record = ptc_members_adopt(call, *(MPI_Comm *)call->result, call->context);
    }
}

static int construct(ptc_described_call *call, MPI_Comm comm, MPI_Comm *result) {
    ptc_members *parent = ptc_members_find(call, comm);
    if (parent) {
        ptc_plan_agreement(parent);
        call->then = adopt;
        call->result = result;
        call->context = ptc_members_new_context(parent);
    }
    return ptc_plan_carry_out(call, PTC_BLOCKING);
}

#define CONSTRUCTOR(name, ...)                                                                     \
    int ptc_describe_##name(ptc_described_call *call, MPI_Comm comm,                               \
                            PTC_EACH(PTC_UNUSED, __VA_ARGS__), MPI_Comm *result) {                 \
        return construct(call, comm, result);                                                      \
    }

#include "abi/constructors.def"

static void register_copy(ptc_described_call *call, bool succeeded) {
    if (succeeded) {
        ptc_members_register(call->record, *(MPI_Comm *)call->result);
    } else {
        ptc_members_destroy(call, call->record);
    }
}

/* The members come from the parent, since MPI_Comm_idup's result cannot be asked for them yet. */
static int duplicate(ptc_described_call *call, MPI_Comm comm, MPI_Comm *result,
                     MPI_Request *request) {
    ptc_members *parent = ptc_members_find(call, comm);
    if (parent) {
        call->record = ptc_members_copy(call, parent, ptc_members_new_context(parent));
        call->then = register_copy;
        call->result = result;
        ptc_plan_agreement(parent);
    }
    call->shows_callbacks = true;
    return ptc_plan_carry_out(call, (ptc_form){request, false});
}

int ptc_describe_MPI_Comm_dup(ptc_described_call *call, MPI_Comm comm, MPI_Comm *result) {
    return duplicate(call, comm, result, NULL);
}

int ptc_describe_MPI_Comm_dup_with_info(ptc_described_call *call, MPI_Comm comm, MPI_Info info,
                                        MPI_Comm *result) {
    (void)info;
    return duplicate(call, comm, result, NULL);
}

int ptc_describe_MPI_Comm_idup(ptc_described_call *call, MPI_Comm comm, MPI_Comm *result,
                               MPI_Request *request) {
    return duplicate(call, comm, result, request);
}

#ifdef PTC_HAS_MPI_4
int ptc_describe_MPI_Comm_idup_with_info(ptc_described_call *call, MPI_Comm comm, MPI_Info info,
                                         MPI_Comm *result, MPI_Request *request) {
    (void)info;
    return duplicate(call, comm, result, request);
}
#endif

/* The group is known beforehand, so its members can meet on it before the call. */
int ptc_describe_MPI_Comm_create_group(ptc_described_call *call, MPI_Comm comm, MPI_Group group,
                                       int tag, MPI_Comm *result) {
    const ptc_members *parent = ptc_members_find(call, comm);
    int own = MPI_UNDEFINED;
    if (parent && group != MPI_GROUP_NULL && tag >= 0 && !ptc_members_have_sides(parent)) {
        MPI_Group_rank(group, &own);
    }
    if (own != MPI_UNDEFINED) {
        call->record = ptc_members_of_group(call, group, (uint64_t)parent->context + (uint64_t)tag);
        call->then = register_copy;
        call->result = result;
        ptc_plan_collective(call->record, PTC_BARRIER, 0);
    }
    return ptc_plan_carry_out(call, PTC_BLOCKING);
}

/* Each side meets, the leaders exchange a word, and each tells its side. */
int ptc_describe_MPI_Intercomm_create(ptc_described_call *call, MPI_Comm local_comm, int leader,
                                      MPI_Comm bridge_comm, int remote_leader, int tag,
                                      MPI_Comm *result) {
    const ptc_members *local = ptc_members_find(call, local_comm);
    if (!local || leader < 0 || leader >= local->local.count || ptc_members_have_sides(local)) {
        return PTC_HAND_OVER;
    }
    const ptc_members *bridge = local->own == leader ? ptc_members_find(call, bridge_comm) : NULL;
    ptc_op word = {.kind = PTC_OP_SEND, .tag = tag, .bytes = PTC_CONTEXT_BYTES};
    int32_t latest = ptc_plan_collective(local, PTC_BARRIER, 0);
    if (tag >= 0 && ptc_members_address(bridge, remote_leader, &word)) {
        word.context += PTC_LEADERS_MESSAGES;
        ptc_plan_add(&word, latest);
        word.kind = PTC_OP_RECEIVE;
        word.bytes = 0;
        latest = ptc_plan_add(&word, latest);
    }
    const ptc_collective_call telling = {PTC_BCAST, leader, .bytes = PTC_CONTEXT_BYTES};
    ptc_plan_add(
        &(ptc_op){.kind = PTC_OP_COLLECTIVE, .context = local->context, .collective = telling},
        latest);
    call->then = adopt;
    call->result = result;
    return ptc_plan_carry_out(call, PTC_BLOCKING);
}

/* The attributes' callbacks may still use the communicator. Once it is freed, another thread may be
 * given its handle, and will have withdrawn the record. */
static int let_go(ptc_described_call *call, MPI_Comm *comm, int (*mpi_frees)(MPI_Comm *)) {
    MPI_Comm handle = comm ? *comm : MPI_COMM_NULL;
    const int64_t context = ptc_members_context_of(handle);
    call->shows_callbacks = true;
    ptc_go_underneath(call);
    const int code = ptc_come_back(call, mpi_frees(comm));
    if (code == MPI_SUCCESS && ptc_members_context_of(handle) == context) {
        ptc_members_destroy(call, ptc_members_withdraw(handle));
    }
    return code;
}

int ptc_describe_MPI_Comm_free(ptc_described_call *call, MPI_Comm *comm) {
    return let_go(call, comm, ptc_serve_MPI_Comm_free);
}

int ptc_describe_MPI_Comm_disconnect(ptc_described_call *call, MPI_Comm *comm) {
    return let_go(call, comm, ptc_serve_MPI_Comm_disconnect);
}
