/* Sending commands, and keeping track of the transfers until a synchronisation waits for them. */
#include "command.h"

#include "datatype.h"
#include "mpi/live_sink.h"
#include "mpi/mpi_request.h"
#include "mpi/waiting.h"

#include <stdlib.h>
#include <string.h>

typedef struct ptc_pending {
    struct ptc_pending *next;
    ptc_request *transfer;
    ptc_request *for_program; /* of a call that returns a request */
    void *memory;             /* that the transfer reads */
} ptc_pending;

static void complete_both(void *context, ptc_status status, const ptc_receipt *receipt) {
    (void)receipt;
    const ptc_pending *pending = context;
    ptc_request_complete(ptc_job.runtime, pending->transfer, status);
    ptc_request_complete(ptc_job.runtime, pending->for_program, status);
}

/* A request has one owner, but both the window and the program may wait for this transfer. */
static MPI_Request share(ptc_pending *pending) {
    ptc_request_then(ptc_job.runtime, pending->transfer, complete_both, pending);
    ptc_job_check(ptc_request_create(ptc_job.runtime, &pending->transfer));
    ptc_job_check(ptc_request_create(ptc_job.runtime, &pending->for_program));
    ptc_mpi_request *record = ptc_mpi_request_create(&ptc_world);
    record->operation = pending->for_program;
    return record->handle;
}

static void track(ptc_window_peer *peer, ptc_request *transfer, void *memory,
                  MPI_Request *request) {
    ptc_pending *pending = ptc_job_allocate(1, sizeof *pending);
    *pending = (ptc_pending){.transfer = transfer, .memory = memory};
    *(peer->oldest ? &peer->newest->next : &peer->oldest) = pending;
    peer->newest = pending;
    peer->started++;
    if (request) {
        *request = share(pending);
    }
}

static ptc_request *send(const void *buffer, int64_t count, MPI_Datatype type, ptc_envelope to) {
    ptc_request *transfer;
    ptc_job_check(ptc_transfer_send(ptc_job.runtime, buffer, count, type, to, false, &transfer));
    return transfer;
}

/* Where the engine keeps the time, accesses and locks take effect in its order. */
static uint16_t take_ticket(ptc_vertex target, ptc_command_kind kind) {
    if (kind > PTC_COMMAND_LOCK_EXCLUSIVE) {
        return 0;
    }
    const ptc_op_kind op = kind < PTC_COMMAND_LOCK_SHARED ? PTC_OP_ACCESS : PTC_OP_LOCK;
    return ptc_short_ticket(ptc_live_follow_access(op, target));
}

void ptc_origin_send(ptc_window *window, int rank, ptc_window_command command, const char *recipe,
                     ptc_items payload, MPI_Request *request) {
    ptc_window_peer *peer = &window->peers[rank];
    ptc_vertex target = window->comm->vertices[rank];
    command.window = window->parts[rank].id;
    command.ticket = take_ticket(target, command.kind);
    int64_t body_bytes = ptc_body_bytes(&command);
    bool is_long = body_bytes > PTC_INLINE_BODY_BYTES;
    bool is_copied = !is_long || recipe;
    char *message = ptc_job_allocate((int64_t)sizeof command + (is_copied ? body_bytes : 0), 1);
    char *body = mempcpy(message, &command, sizeof command);
    char *packed = recipe ? mempcpy(body, recipe, (size_t)ptc_recipe_bytes(&command)) : body;
    if (is_copied && command.payload_bytes > 0) {
        ptc_job_check(
            ptc_type_pack(ptc_job.runtime, payload.buffer, payload.count, payload.type, packed));
    }
    ptc_request *last = send(message, (int64_t)sizeof command + (is_long ? 0 : body_bytes),
                             MPI_BYTE, ptc_window_envelope(target, PTC_TAG_COMMAND));
    if (is_long) {
        track(peer, last, NULL, NULL);
        ptc_envelope to = ptc_window_envelope(target, PTC_TAG_BODY);
        last = is_copied ? send(body, body_bytes, MPI_BYTE, to)
                         : send(payload.buffer, payload.count, payload.type, to);
    }
    track(peer, last, message, request);
}

void ptc_origin_receive(ptc_window *window, int rank, ptc_envelope from, ptc_items into,
                        MPI_Request *request) {
    ptc_request *transfer;
    ptc_job_check(ptc_transfer_recv(ptc_job.runtime, (void *)into.buffer, into.count, into.type,
                                    from, &transfer));
    track(&window->peers[rank], transfer, NULL, request);
}

/* Another thread may retire transfers while this one waits, so it keeps no pointer to them. */
void ptc_origin_wait(ptc_window *window, int rank, int64_t spared) {
    ptc_window_peer *peer = &window->peers[rank];
    ptc_deadline deadline = {0};
    for (int64_t wanted = peer->started - spared; peer->finished < wanted;) {
        ptc_pending *pending = peer->oldest;
        if (!ptc_request_done(pending->transfer)) {
            ptc_wait_for_event(&deadline);
            continue;
        }
        ptc_request_release(ptc_job.runtime, pending->transfer);
        peer->oldest = pending->next;
        peer->finished++;
        free(pending->memory);
        free(pending);
    }
}
