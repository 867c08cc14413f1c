/* Moving a long message in chunks. Each relay has a ring of buffers for the message alone, and a
 * chunk's synchronous send completes only when the next node has room for it. So a message that
 * stalls holds up no other, and the pressure reaches back to its sender hop by hop. */
#ifndef PTC_STREAM_H
#define PTC_STREAM_H

#include "link/links.h"
#include "request.h"

/* One rank's part in moving a long message: its origin, a relay or its destination. */
typedef struct ptc_stream {
    struct ptc_stream *next_spare;
    int32_t in_port, out_port; /* PTC_NONE at the origin and at the destination */
    int in_tag, out_tag;
    ptc_vertex source, target;
    int32_t hops; /* of the whole route */
    bool early;
    int64_t bytes, chunk_bytes, chunk_count;
    char *data;    /* NULL while the destination has nowhere to put it */
    char *staging; /* what of `data` the stream owns */
    int64_t slots; /* chunks that `data` holds */
    struct ptc_chunk_window {
        int64_t started, finished;
        bool pending[PTC_RELAY_CHUNKS]; /* by chunk, modulo its length */
    } in, out;
    ptc_request *request;
} ptc_stream;

typedef struct ptc_streams {
    ptc_stream *spares;
    int next_tag;
    int64_t moving; /* those that a drain must see through */
} ptc_streams;

/* Opening one rewrites the packet's stream tag for the next hop. */
ptc_stream *ptc_stream_open(ptc_runtime *runtime, ptc_header *packet, int32_t in_port,
                            int32_t out_port);
/* Sets it going: for a send, for a receive, or with NULL into memory of its own. */
void ptc_stream_start(ptc_runtime *runtime, ptc_stream *stream, ptc_request *request);
void ptc_stream_chunk_moved(ptc_runtime *runtime, const ptc_activity *activity);

#endif
