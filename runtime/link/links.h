/* The only code that sends and receives on links. It calls nothing above it: the protocol starts
 * transfers here, and asks which have completed. */
#ifndef PTC_LINKS_H
#define PTC_LINKS_H

#include "state/core.h"
#include "state/packet.h"
#include "transfer.h"

typedef enum ptc_activity_kind {
    PTC_PACKET_IN,
    PTC_PACKET_FOUND, /* by probing; answer with ptc_links_land */
    PTC_PACKET_OUT,
    PTC_CHUNK_IN,
    PTC_CHUNK_OUT,
    PTC_FOREIGN_REQUEST,
    PTC_SIGNAL /* under SimGrid, from another actor */
} ptc_activity_kind;

/* What a transfer under way is for. */
typedef struct ptc_activity {
    ptc_activity_kind kind;
    int32_t port;
    int64_t chunk;
    ptc_hop_record *record; /* in the trace, or NULL */
    void *object;           /* the packet, the stream, the foreign MPI request or the flag */
    ptc_request *request; /* the eager send that a packet completes, or the receive that it fills */
} ptc_activity;

/* A piece of a long message, on one link. */
typedef struct ptc_chunk {
    void *stream;
    int64_t number;
    int32_t port;
    int stream_tag;
    char *data;
    int bytes;
} ptc_chunk;

/* Whether an eager packet leaves the credits that are owed behind, so that it can go bare. Even
 * a short one does: with a header it would take one more cache line than in MPI alone. */
static inline bool ptc_prefers_bare(const ptc_runtime *runtime) {
    return runtime->settings.clock == PTC_CLOCK_WALL;
}

/* Listening starts once every rank has opened its links. */
ptc_status ptc_links_open(ptc_runtime *runtime);
void ptc_links_listen(ptc_runtime *runtime);
void ptc_links_close(ptc_runtime *runtime);

/* Takes the packet over. A `request` comes back in the activity when the packet has left, so give
 * one only above PTC_BUFFERED_BYTES. */
void ptc_links_send_packet(ptc_runtime *runtime, int32_t port, ptc_header *packet,
                           ptc_request *request);
/* Sends an eager message of this vertex without a header, and says whether it could. It sends a
 * copy, or with a `request` as above the payload where it lies. */
bool ptc_links_send_bare(ptc_runtime *runtime, int32_t port, ptc_envelope to, const void *payload,
                         int64_t bytes, ptc_request *request);
/* The vertices are for the trace. */
void ptc_links_send_chunk(ptc_runtime *runtime, ptc_chunk chunk, ptc_vertex source,
                          ptc_vertex target);
void ptc_links_receive_chunk(ptc_runtime *runtime, ptc_chunk chunk);
void ptc_links_watch(ptc_runtime *runtime, MPI_Request *request);
/* Under SimGrid: sets the flag until the end of `signal` has been noticed. */
void ptc_links_await_signal(ptc_runtime *runtime, bool *awaited, ptc_transfer signal);

/* Says whether an activity has completed. A packet that came in lasts until the next call. */
bool ptc_links_next(ptc_runtime *runtime, int polls, ptc_activity *done);
enum { PTC_BLOCK = 0 }; /* in place of the most polls to make */
/* The packet that was found goes into the buffer of `receive`, or with NULL into the inbox. */
void ptc_links_land(ptc_runtime *runtime, int32_t port, ptc_request *receive, void *buffer);
/* One of those under way, or NULL past the last. */
const ptc_activity *ptc_links_activity(const ptc_runtime *runtime, int index);
/* The packets that this node has sent and received, without the drain's own. */
ptc_packet_counts ptc_links_packet_counts(const ptc_runtime *runtime);

/* Whether the last message on the link was long, so that the far end is likely to be probing. */
bool ptc_links_sent_long(const ptc_runtime *runtime, int32_t port);

/* The bell by which the neighbours would wake this rank, or NULL if it must stay awake. */
struct ptc_doorbell *ptc_links_doorbell(const ptc_runtime *runtime);

#endif
