/* What crosses a link, besides the chunks of long messages. docs/architecture.md explains the
 * protocol. */
#ifndef PTC_PACKET_H
#define PTC_PACKET_H

#include "credits.h"
#include "wire.h"

#include <ptcube/runtime.h>
#include <stddef.h>
#include <string.h>

/* MPI tags on the runtime's communicator. On each link a stream has a tag for each chunk that can
 * be under way, because SimGrid may match messages of different sizes out of order. */
enum { PTC_TAG_SELF_COPY, PTC_TAG_FIRST_STREAM };
enum { PTC_STREAM_TAGS = PTC_RELAY_CHUNKS };

/* MPI tags on the communicator for packets. A bare packet is an eager one without its header, so it
 * has the size that MPI alone would send, and can leave from the program's own buffer. Its vertices
 * and context are those of the last eager packet on the link, and its tag is added to MPI's. */
enum { PTC_TAG_PACKET, PTC_TAG_FIRST_BARE };

typedef enum ptc_packet_kind {
    PTC_PACKET_EAGER,    /* an envelope with its payload */
    PTC_PACKET_EARLY,    /* an envelope whose chunks follow without waiting for a match */
    PTC_PACKET_OFFER,    /* an envelope whose chunks wait at the sender */
    PTC_PACKET_ACCEPT,   /* a receive has matched an offer or a synchronous send */
    PTC_PACKET_DELIVERY, /* the chunks of an accepted offer follow */
    PTC_PACKET_CREDIT,   /* only returns credits */
    PTC_PACKET_COUNTS,   /* of a drain, to the parent in the spanning tree */
    PTC_PACKET_VERDICT,  /* of a drain, to a child */
    PTC_PACKET_PARCEL    /* an envelope for a parcel that is here already; it crosses no link */
} ptc_packet_kind;

typedef struct ptc_header {
    unsigned kind : 6;
    bool synchronous : 1;
    /* On a named route, the nodes that are to follow the one that receives the packet. They come
     * after the body, the last first, so each relay takes the next from the end. */
    unsigned nodes_ahead : 7;
    unsigned body_bytes : 18;
    ptc_credits returned; /* to the flow that runs the other way */
    ptc_vertex source, target;
    _Alignas(8) uint32_t context; /* so that the body is aligned too */
    int32_t tag;
} ptc_header;

typedef struct ptc_announcement {
    int64_t bytes, chunk_bytes;
    ptc_request *send; /* this and `receive` mean something only on the rank that made them */
    union {
        ptc_request *receive;
        struct ptc_parcel *parcel;
    };
    int32_t stream_tag; /* rewritten at each hop */
    int32_t hops;       /* of the whole route */
} ptc_announcement;

typedef struct ptc_packet_counts {
    int64_t sent, received; /* packets, counted at every hop */
    int64_t drained;        /* the verdict */
} ptc_packet_counts;

_Static_assert(sizeof(ptc_header) == PTC_HEADER_BYTES &&
                   sizeof(ptc_announcement) == PTC_ANNOUNCEMENT_BYTES,
               "the model must know the sizes of packets");

/* The body follows the header: payload, an announcement or the counts of a drain. */
static inline void *ptc_packet_body(ptc_header *packet) {
    return packet + 1;
}

static inline bool ptc_packet_opens_stream(const ptc_header *packet) {
    return packet->kind == PTC_PACKET_EARLY || packet->kind == PTC_PACKET_DELIVERY;
}

static inline bool ptc_packet_serves_drain(const ptc_header *packet) {
    return packet->kind == PTC_PACKET_COUNTS || packet->kind == PTC_PACKET_VERDICT;
}

/* The size of the message that a packet holds or announces. */
static inline int64_t ptc_packet_message_bytes(ptc_header *packet) {
    const ptc_announcement *announcement = ptc_packet_body(packet);
    return packet->kind == PTC_PACKET_EAGER ? packet->body_bytes : announcement->bytes;
}

/* The size of a packet on a link of the machine. */
static inline int ptc_packet_wire_bytes(const ptc_header *packet) {
    return (int)(sizeof *packet + packet->nodes_ahead * sizeof(ptc_node)) + packet->body_bytes;
}

/* On the wall clock a message for a neighbour goes in one packet up to this size. With no relay to
 * pipeline, an announcement would only add to a transport that sends so much eagerly, as TCP does.
 * The second size is for a neighbour that is probing, and so need not copy the packet. */
enum { PTC_ONE_HOP_EAGER_BYTES = 64 << 10, PTC_PROBED_EAGER_BYTES = 192 << 10 };

enum {
    /* Any MPI sends this much without waiting for the receiver. */
    PTC_SHORT_PACKET_BYTES = 256,
    /* A send of up to this size is over once its payload is in a packet. MPI may need the sender's
     * help to move a longer one, so there the send waits, as it would in MPI alone. */
    PTC_BUFFERED_BYTES = 4000
};

/* For up to PTC_BUFFERED_BYTES. Above 2 KiB glibc copies with a string instruction, which at these
 * sizes can take twice as long as its loop. GCC would use one too for a memcpy of known greatest
 * size. */
static inline void ptc_copy_buffered(char *to, const char *from, int64_t bytes) {
    enum { PIECE_BYTES = 2048 };
    if (bytes > PIECE_BYTES) {
        memmove(to + PIECE_BYTES, from + PIECE_BYTES, (size_t)bytes - PIECE_BYTES);
        bytes = PIECE_BYTES;
    }
    memmove(to, from, (size_t)bytes);
}

#endif
