/* Sends, receives and probes. A recording keeps their wildcards, so that a replay can choose again
 * by its own times. */
#include "members.h"
#include "plan.h"

#include "handle_map.h"

#ifdef PTC_HAS_LARGE_COUNTS
#define WIDEST(name) name##_c
typedef MPI_Count widest_count;
#else
#define WIDEST(name) name
typedef int widest_count;
#endif

/* The latest probe with a wildcard, in a recording, and what MPI found for it. */
static struct {
    bool is_open;
    ptc_op asked, found;
} probed;

/* From each message that MPI_Mprobe has claimed to the number of its receive. */
static ptc_handle_map claimed;

static bool address(const ptc_members *members, int peer, int tag, ptc_op *op) {
    const bool is_any = tag == MPI_ANY_TAG && op->kind != PTC_OP_SEND;
    op->tag = is_any ? PTC_ANY : tag;
    return (is_any || tag >= 0) && op->bytes != PTC_NONE && ptc_members_address(members, peer, op);
}

static bool has_wildcard(const ptc_op *op) {
    return op->peer == PTC_ANY || op->tag == PTC_ANY;
}

static void plan_send(const ptc_members *members, ptc_op op, int64_t bytes, int peer, int tag) {
    op.kind = PTC_OP_SEND;
    op.bytes = bytes;
    if (address(members, peer, tag, &op)) {
        ptc_plan_add(&op, 0);
    }
}

/* A receive of what a probe has just found takes whatever the probe finds in a replay. */
static bool make_receive(const ptc_members *members, MPI_Count count, MPI_Datatype type, int peer,
                         int tag, ptc_op *op) {
    *op = (ptc_op){.kind = PTC_OP_RECEIVE};
    if (count < 0 || (count > 0 && type == MPI_DATATYPE_NULL) || !address(members, peer, tag, op)) {
        return false;
    }
    if (probed.is_open && op->context == probed.found.context && op->peer == probed.found.peer &&
        (op->tag == probed.found.tag || op->tag == probed.asked.tag)) {
        op->peer = probed.asked.peer;
        op->tag = probed.asked.tag;
    }
    probed.is_open = false;
    return true;
}

static void plan_receive(const ptc_members *members, MPI_Count count, MPI_Datatype type, int peer,
                         int tag) {
    ptc_op op;
    if (make_receive(members, count, type, peer, tag, &op)) {
        ptc_plan_add(&op, 0);
    }
}

#define MESSAGE void *buffer, MPI_Count count, MPI_Datatype type, int peer, int tag
#define FORM(name, form, planning, ...)                                                            \
    int ptc_describe_MPI_##name(ptc_described_call *call, __VA_ARGS__) {                           \
        (void)buffer;                                                                              \
        const ptc_members *members = ptc_members_find(call, comm);                                 \
        planning;                                                                                  \
        return ptc_plan_carry_out(call, form);                                                     \
    }
#define REQUESTING(immediate, persistent, planning, ...)                                           \
    FORM(immediate, ((ptc_form){request, false}), planning, __VA_ARGS__, MPI_Request *request)     \
    FORM(persistent, ((ptc_form){request, true}), planning, __VA_ARGS__, MPI_Request *request)
#define SENDING(mode) plan_send(members, (ptc_op){mode}, ptc_bytes_of(count, type), peer, tag)
#define SEND(name, immediate, mode)                                                                \
    FORM(name, PTC_BLOCKING, SENDING(mode), const MESSAGE, MPI_Comm comm)                          \
    REQUESTING(immediate, name##_init, SENDING(mode), const MESSAGE, MPI_Comm comm)

SEND(Send, Isend, 0)
SEND(Rsend, Irsend, 0)
SEND(Ssend, Issend, .synchronous = true)
SEND(Bsend, Ibsend, .buffered = true)
REQUESTING(Irecv, Recv_init, plan_receive(members, count, type, peer, tag), MESSAGE, MPI_Comm comm)

/* Narrows the op to the message that the sink chooses. */
static bool choose_message(ptc_described_call *call, ptc_op *op) {
    const ptc_outcome outcome = op->polls ? ptc_ask(call, op) : ptc_ask_and_wait(call, op);
    op->peer = outcome.peer;
    op->tag = outcome.tag;
    op->polls = false;
    return outcome.found;
}

static int receive_chosen(ptc_described_call *call, ptc_op op, void *buffer, MPI_Count count,
                          MPI_Datatype type, MPI_Comm comm, MPI_Status *status) {
    if (ptc_calls_may_overlap()) {
        op.kind = PTC_OP_PROBE;
        choose_message(call, &op);
        op.kind = PTC_OP_RECEIVE;
        ptc_put(call, &op);
    } else {
        choose_message(call, &op);
    }
    const int source = ptc_members_peer_of(ptc_members_find(call, comm), op.peer);
    return PTC_UNDERNEATH(
        call, WIDEST(MPI_Recv)(buffer, (widest_count)count, type, source, op.tag, comm, status));
}

int ptc_describe_MPI_Recv(ptc_described_call *call, MESSAGE, MPI_Comm comm, MPI_Status *status) {
    ptc_op op;
    if (!make_receive(ptc_members_find(call, comm), count, type, peer, tag, &op)) {
        return PTC_HAND_OVER;
    }
    if (ptc_sink_decides() && has_wildcard(&op)) {
        return receive_chosen(call, op, buffer, count, type, comm, status);
    }
    ptc_plan_add(&op, 0);
    return ptc_plan_carry_out(call, PTC_BLOCKING);
}

typedef struct transfer {
    void *buffer;
    MPI_Count count;
    MPI_Datatype type;
    int peer, tag;
} transfer;

/* The send must be under way while the sink chooses, since the message may be an answer to it. */
static int exchange_chosen(ptc_described_call *call, transfer out, transfer in, ptc_op receive,
                           MPI_Comm comm, MPI_Status *status) {
    const int32_t sending = ptc_plan_start(call);
    widest_count packed_bytes = 0, used = 0;
    void *copy = NULL;
    if (out.buffer == in.buffer) {
        PTC_SERVE(WIDEST(MPI_Pack_size))((widest_count)out.count, out.type, comm, &packed_bytes);
        copy = ptc_describe_allocate(packed_bytes, 1);
        PTC_SERVE(WIDEST(MPI_Pack))
        (out.buffer, (widest_count)out.count, out.type, copy, packed_bytes, &used, comm);
        out = (transfer){copy, used, MPI_PACKED, out.peer, out.tag};
    }
    MPI_Request request;
    int code = PTC_UNDERNEATH(call, WIDEST(MPI_Isend)(out.buffer, (widest_count)out.count, out.type,
                                                      out.peer, out.tag, comm, &request));
    if (code == MPI_SUCCESS) {
        code = receive_chosen(call, receive, in.buffer, in.count, in.type, comm, status);
        PTC_UNDERNEATH(call, MPI_Wait(&request, MPI_STATUS_IGNORE));
    }
    ptc_put_wait(call, sending);
    free(copy);
    return code;
}

static int exchange(ptc_described_call *call, transfer out, transfer in, MPI_Comm comm,
                    MPI_Status *status, MPI_Request *request) {
    const ptc_members *members = ptc_members_find(call, comm);
    ptc_op receive;
    const bool receives = make_receive(members, in.count, in.type, in.peer, in.tag, &receive);
    const bool chooses = receives && !request && ptc_sink_decides() && has_wildcard(&receive);
    if (receives && !chooses) {
        ptc_plan_add(&receive, 0);
    }
    plan_send(members, (ptc_op){0}, ptc_bytes_of(out.count, out.type), out.peer, out.tag);
    return chooses ? exchange_chosen(call, out, in, receive, comm, status)
                   : ptc_plan_carry_out(call, (ptc_form){request, false});
}

#define EXCHANGES(name, last, ...)                                                                 \
    int ptc_describe_MPI_##name(ptc_described_call *call, const MESSAGE, void *into,               \
                                MPI_Count room, MPI_Datatype into_type, int source,                \
                                int source_tag, MPI_Comm comm, last) {                             \
        return exchange(call, (transfer){(void *)buffer, count, type, peer, tag},                  \
                        (transfer){into, room, into_type, source, source_tag}, comm, __VA_ARGS__); \
    }                                                                                              \
    int ptc_describe_MPI_##name##_replace(ptc_described_call *call, MESSAGE, int source,           \
                                          int source_tag, MPI_Comm comm, last) {                   \
        return exchange(call, (transfer){buffer, count, type, peer, tag},                          \
                        (transfer){buffer, count, type, source, source_tag}, comm, __VA_ARGS__);   \
    }

EXCHANGES(Sendrecv, MPI_Status *status, status, NULL)
#ifdef PTC_HAS_MPI_4
EXCHANGES(Isendrecv, MPI_Request *request, NULL, request)
#endif

typedef struct probe {
    int peer, tag;
    MPI_Comm comm;
    int *found;           /* NULL if it waits */
    MPI_Message *message; /* NULL unless it claims the message */
    MPI_Status *status;
} probe;

static int probe_underneath(ptc_described_call *call, probe of) {
    if (of.message) {
        return PTC_UNDERNEATH(call, MPI_Mprobe(of.peer, of.tag, of.comm, of.message, of.status));
    }
    return PTC_UNDERNEATH(call, MPI_Probe(of.peer, of.tag, of.comm, of.status));
}

static int poll_underneath(ptc_described_call *call, probe of) {
    if (of.message) {
        return PTC_UNDERNEATH(
            call, MPI_Improbe(of.peer, of.tag, of.comm, of.found, of.message, of.status));
    }
    return PTC_UNDERNEATH(call, MPI_Iprobe(of.peer, of.tag, of.comm, of.found, of.status));
}

/* The receive starts at once, so that no other takes the message. */
static int32_t *start_claim(ptc_described_call *call, ptc_op op) {
    int32_t *number = ptc_describe_allocate(1, sizeof *number);
    op.kind = PTC_OP_RECEIVE;
    op.request = *number = ptc_number_take();
    ptc_put(call, &op);
    return number;
}

static int probe_chosen(ptc_described_call *call, const ptc_members *members, ptc_op op, probe of) {
    op.polls = of.found;
    const bool found = choose_message(call, &op);
    if (of.found) {
        *of.found = found;
    }
    if (!found) {
        return MPI_SUCCESS;
    }
    of.peer = ptc_members_peer_of(members, op.peer);
    of.tag = op.tag;
    int32_t *number = of.message ? start_claim(call, op) : NULL;
    const int code = probe_underneath(call, of);
    if (number && code == MPI_SUCCESS) {
        ptc_require_memory(ptc_handle_map_add(&claimed, *of.message, number));
    } else {
        free(number);
    }
    return code;
}

static int describe_probe(ptc_described_call *call, probe of) {
    const ptc_members *members = ptc_members_find(call, of.comm);
    ptc_op op = {.kind = PTC_OP_PROBE};
    if (!address(members, of.peer, of.tag, &op)) {
        return PTC_HAND_OVER;
    }
    if (ptc_sink_decides()) {
        return probe_chosen(call, members, op, of);
    }
    MPI_Status status;
    of.status = of.status == MPI_STATUS_IGNORE ? &status : of.status;
    const int code = of.found ? poll_underneath(call, of) : probe_underneath(call, of);
    if (code != MPI_SUCCESS || (of.found && !*of.found)) {
        ptc_note_poll(&op, false);
        return code;
    }
    if (of.found) {
        ptc_note_poll(&op, true);
    }
    ptc_put(call, &op);
    if (of.message) {
        ptc_require_memory(ptc_handle_map_add(&claimed, *of.message, start_claim(call, op)));
    } else if (has_wildcard(&op)) {
        probed.asked = probed.found = op;
        probed.is_open = address(members, of.status->MPI_SOURCE, of.status->MPI_TAG, &probed.found);
    }
    return code;
}

#define ENVELOPE ptc_described_call *call, int peer, int tag, MPI_Comm comm

int ptc_describe_MPI_Probe(ENVELOPE, MPI_Status *status) {
    return describe_probe(call, (probe){peer, tag, comm, NULL, NULL, status});
}

int ptc_describe_MPI_Iprobe(ENVELOPE, int *found, MPI_Status *status) {
    return describe_probe(call, (probe){peer, tag, comm, found, NULL, status});
}

int ptc_describe_MPI_Mprobe(ENVELOPE, MPI_Message *message, MPI_Status *status) {
    return describe_probe(call, (probe){peer, tag, comm, NULL, message, status});
}

int ptc_describe_MPI_Improbe(ENVELOPE, int *found, MPI_Message *message, MPI_Status *status) {
    return describe_probe(call, (probe){peer, tag, comm, found, message, status});
}

static int receive_claimed(ptc_described_call *call, const MPI_Message *message,
                           MPI_Request *request) {
    int32_t *kept = message && *message ? ptc_handle_map_find(&claimed, *message) : NULL;
    const int32_t number = kept ? *kept : 0;
    if (kept) {
        ptc_handle_map_remove(&claimed, *message);
        free(kept);
    }
    if (request) {
        ptc_follow(call, request, number);
    } else {
        ptc_put_wait(call, number);
    }
    return PTC_HAND_OVER;
}

/* A buffered message's time is the engine's to keep, so the buffer needs no ops. */
#define COUNTED_CALLS(suffix, count_type)                                                          \
    int ptc_describe_MPI_Mrecv##suffix(ptc_described_call *call, void *buffer, count_type count,   \
                                       MPI_Datatype type, MPI_Message *message,                    \
                                       MPI_Status *status) {                                       \
        (void)buffer, (void)count, (void)type, (void)status;                                       \
        return receive_claimed(call, message, NULL);                                               \
    }                                                                                              \
    int ptc_describe_MPI_Imrecv##suffix(ptc_described_call *call, void *buffer, count_type count,  \
                                        MPI_Datatype type, MPI_Message *message,                   \
                                        MPI_Request *request) {                                    \
        (void)buffer, (void)count, (void)type;                                                     \
        return receive_claimed(call, message, request);                                            \
    }                                                                                              \
    PTC_NO_OPS(MPI_Buffer_attach##suffix, void *, count_type)                                      \
    PTC_NO_OPS(MPI_Buffer_detach##suffix, void *, __typeof__(count_type) *)

COUNTED_CALLS(, int)
#ifdef PTC_HAS_LARGE_COUNTS
COUNTED_CALLS(_c, MPI_Count)
#endif
