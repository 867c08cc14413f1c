/* The end of link/transport.h for real ranks: its functions, over MPI. */
#ifndef PTC_PLATFORM_TRANSPORT_H
#define PTC_PLATFORM_TRANSPORT_H

static inline void ptc_transport_open(ptc_runtime *runtime) {
    ptc_check_mpi(runtime, MPI_Comm_dup(runtime->comm, &runtime->ports->packet_comm));
}

/* The receives are persistent, so no request is freed between a packet's arrival and its use. */
static inline void ptc_transport_listen(ptc_runtime *runtime, int32_t port, void *inbox, int bytes,
                                        ptc_transfer *standing) {
    if (*standing == MPI_REQUEST_NULL) {
        ptc_check_mpi(runtime, MPI_Recv_init(inbox, bytes, MPI_BYTE, runtime->ports->at[port].rank,
                                             MPI_ANY_TAG, runtime->ports->packet_comm, standing));
    }
    ptc_check_mpi(runtime, MPI_Start(standing));
}

static inline ptc_transfer ptc_transport_send_packet(ptc_runtime *runtime, int32_t port, int tag,
                                                     const void *data, int bytes) {
    MPI_Request started = MPI_REQUEST_NULL;
    ptc_check_mpi(runtime, MPI_Isend(data, bytes, MPI_BYTE, runtime->ports->at[port].rank, tag,
                                     runtime->ports->packet_comm, &started));
    return started;
}

static inline ptc_transfer ptc_transport_send_chunk(ptc_runtime *runtime, int32_t port, int tag,
                                                    const void *data, int bytes) {
    MPI_Request started = MPI_REQUEST_NULL;
    ptc_check_mpi(runtime, MPI_Issend(data, bytes, MPI_BYTE, runtime->ports->at[port].rank, tag,
                                      runtime->comm, &started));
    return started;
}

static inline ptc_transfer ptc_transport_receive(ptc_runtime *runtime, int32_t port, int tag,
                                                 void *data, int bytes) {
    MPI_Request started = MPI_REQUEST_NULL;
    ptc_check_mpi(runtime, MPI_Irecv(data, bytes, MPI_BYTE, runtime->ports->at[port].rank, tag,
                                     runtime->comm, &started));
    return started;
}

static inline ptc_transfer ptc_transport_watch(MPI_Request *request) {
    return *request;
}

static inline int ptc_transport_next(ptc_runtime *runtime, bool block, MPI_Status *status) {
    MPI_Request *requests = runtime->ports->transfers + runtime->ports->first_activity;
    int count = runtime->ports->activity_capacity - runtime->ports->first_activity,
        index = MPI_UNDEFINED, found;
    ptc_check_mpi(runtime, block ? MPI_Waitany(count, requests, &index, status)
                                 : MPI_Testany(count, requests, &index, &found, status));
    return index;
}

/* A short packet has nearly always left when MPI_Isend returns, and asking is quicker than a turn
 * of the event loop. */
static inline bool ptc_transport_has_left(ptc_runtime *runtime, int64_t bytes,
                                          ptc_transfer *started) {
    int done = *started == PTC_NO_TRANSFER;
    if (bytes <= PTC_SHORT_PACKET_BYTES && !runtime->trace) {
        ptc_check_mpi(runtime, MPI_Test(started, &done, MPI_STATUS_IGNORE));
    }
    return done;
}

static inline void ptc_transport_close(ptc_runtime *runtime) {
    for (int i = runtime->ports->first_activity; i < runtime->ports->activity_capacity; i++) {
        MPI_Request *request = &runtime->ports->transfers[i];
        ptc_activity_kind kind = runtime->ports->activities[i].kind;
        if (*request == MPI_REQUEST_NULL || kind == PTC_FOREIGN_REQUEST) {
            continue;
        }
        bool listening = kind == PTC_PACKET_IN &&
                         runtime->ports->activities[i].port != runtime->ports->idle_port;
        if (listening || kind == PTC_CHUNK_IN) {
            MPI_Cancel(request);
        }
        if (runtime->fault == PTC_OK && kind != PTC_CHUNK_OUT) {
            MPI_Wait(request, MPI_STATUS_IGNORE);
        }
        if (*request != MPI_REQUEST_NULL) {
            MPI_Request_free(request);
        }
    }
    if (runtime->fault == PTC_OK && runtime->ports->packet_comm != MPI_COMM_NULL) {
        MPI_Comm_free(&runtime->ports->packet_comm);
    }
}

#endif
