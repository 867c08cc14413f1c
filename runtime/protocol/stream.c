#include "stream.h"

#include "matching.h"

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static ptc_stream *take_stream(ptc_runtime *runtime) {
    ptc_stream *stream = runtime->streams->spares;
    if (stream) {
        runtime->streams->spares = stream->next_spare;
        return stream;
    }
    if (runtime->streams->next_tag >= runtime->max_tag - PTC_STREAM_TAGS) {
        runtime->fault =
            PTC_FAIL(&runtime->error, PTC_ERR_SYSTEM,
                     "more long messages cross node %d at once than MPI has tags", runtime->node);
        return NULL;
    }
    stream = ptc_take(runtime, &runtime->records, sizeof *stream);
    if (stream) {
        stream->out_tag = runtime->streams->next_tag;
        runtime->streams->next_tag += PTC_STREAM_TAGS;
    }
    return stream;
}

ptc_stream *ptc_stream_open(ptc_runtime *runtime, ptc_header *packet, int32_t in_port,
                            int32_t out_port) {
    ptc_stream *stream = take_stream(runtime);
    if (!stream) {
        return NULL;
    }
    ptc_announcement *announcement = ptc_packet_body(packet);
    int64_t bytes = announcement->bytes;
    int64_t chunk_bytes = least(announcement->chunk_bytes, bytes);
    *stream = (ptc_stream){.in_port = in_port,
                           .out_port = out_port,
                           .in_tag = announcement->stream_tag,
                           .out_tag = stream->out_tag,
                           .source = packet->source,
                           .target = packet->target,
                           .hops = announcement->hops,
                           .early = packet->kind == PTC_PACKET_EARLY,
                           .bytes = bytes,
                           .chunk_bytes = chunk_bytes,
                           .chunk_count = ptc_chunk_count(bytes, chunk_bytes)};
    stream->slots = stream->chunk_count;
    if (in_port != PTC_NONE && out_port != PTC_NONE && !runtime->settings.store_and_forward) {
        stream->slots = least(stream->chunk_count, PTC_RELAY_CHUNKS);
    }
    announcement->stream_tag = stream->out_tag;
    return stream;
}

/* With no relay on its route, a send that nothing matches is in nobody's way. */
static bool holds_up_drain(const ptc_stream *stream) {
    return stream->in_port != PTC_NONE || stream->hops > 1;
}

static bool uses_ring(const ptc_stream *stream) {
    return stream->slots < stream->chunk_count;
}

static char *chunk_data(const ptc_stream *stream, int64_t chunk) {
    return stream->data + (uses_ring(stream)
                               ? chunk % stream->slots * stream->chunk_bytes
                               : ptc_chunk_start(stream->bytes, stream->chunk_bytes, chunk));
}

static ptc_chunk on_link(ptc_stream *stream, int64_t chunk, int32_t port, int tag) {
    const int bytes = (int)ptc_chunk_length(stream->bytes, stream->chunk_bytes, chunk);
    return (ptc_chunk){stream, chunk, port, tag, chunk_data(stream, chunk), bytes};
}

static void send_chunk(ptc_runtime *runtime, ptc_stream *stream, int64_t chunk) {
    stream->out.pending[chunk % PTC_RELAY_CHUNKS] = true;
    ptc_links_send_chunk(runtime, on_link(stream, chunk, stream->out_port, stream->out_tag),
                         stream->source, stream->target);
}

static void receive_chunk(ptc_runtime *runtime, ptc_stream *stream, int64_t chunk) {
    stream->in.pending[chunk % PTC_RELAY_CHUNKS] = true;
    ptc_links_receive_chunk(runtime, on_link(stream, chunk, stream->in_port, stream->in_tag));
}

static void close_stream(ptc_runtime *runtime, ptc_stream *stream) {
    ptc_stream closed = *stream;
    stream->next_spare = runtime->streams->spares;
    runtime->streams->spares = stream;
    if (closed.out_port == PTC_NONE) {
        if (closed.staging) {
            ptc_match_copy(runtime, closed.request, closed.staging);
        }
        ptc_flow_stream_taken(runtime, &closed);
    } else if (closed.in_port == PTC_NONE) {
        ptc_flow_stream_sent(runtime, &closed);
    }
    ptc_pool_give(&runtime->buffers, closed.staging);
    if (closed.request) {
        ptc_request_finish_part(runtime, closed.request);
    }
}

static void advance(ptc_runtime *runtime, ptc_stream *stream) {
    bool sends = stream->out_port != PTC_NONE;
    int64_t count = stream->chunk_count;
    if (sends && (stream->in.finished == count || !runtime->settings.store_and_forward)) {
        int64_t limit = least(stream->in.finished, stream->out.finished + PTC_CHUNKS_IN_FLIGHT);
        while (stream->out.started < limit) {
            send_chunk(runtime, stream, stream->out.started++);
        }
    }
    int64_t room = sends ? least(count, stream->out.finished + stream->slots) : count;
    while (stream->in.started < least(room, stream->in.finished + PTC_RELAY_CHUNKS)) {
        receive_chunk(runtime, stream, stream->in.started++);
    }
    if ((sends ? stream->out.finished : stream->in.finished) == count) {
        runtime->streams->moving -= holds_up_drain(stream);
        if (sends || stream->request) {
            close_stream(runtime, stream);
        }
    }
}

void ptc_stream_start(ptc_runtime *runtime, ptc_stream *stream, ptc_request *request) {
    stream->request = request;
    if (stream->staging) {
        /* A drain has already taken it off the network. */
        if (stream->in.finished == stream->chunk_count) {
            close_stream(runtime, stream);
        }
        return;
    }
    if (stream->in_port == PTC_NONE) {
        stream->in.started = stream->in.finished = stream->chunk_count;
    }
    if (request && request->type == MPI_DATATYPE_NULL && request->bytes >= stream->bytes) {
        stream->data = request->buffer;
    } else {
        int64_t bytes = uses_ring(stream) ? stream->slots * stream->chunk_bytes : stream->bytes;
        stream->data = stream->staging = ptc_take(runtime, &runtime->buffers, bytes);
        if (!stream->data) {
            return;
        }
    }
    runtime->streams->moving += holds_up_drain(stream);
    advance(runtime, stream);
}

void ptc_stream_chunk_moved(ptc_runtime *runtime, const ptc_activity *activity) {
    ptc_stream *stream = activity->object;
    struct ptc_chunk_window *window = activity->kind == PTC_CHUNK_IN ? &stream->in : &stream->out;
    /* MPI matches chunks in order but may complete them in any. */
    window->pending[activity->chunk % PTC_RELAY_CHUNKS] = false;
    while (window->finished < window->started &&
           !window->pending[window->finished % PTC_RELAY_CHUNKS]) {
        window->finished++;
    }
    advance(runtime, stream);
}
