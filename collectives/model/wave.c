#include "wave.h"

#include "allocate.h"
#include "failure.h"

#include <string.h>

static bool is_direct(const ptc_model *model) {
    return model->settings.mode == PTC_MODE_DIRECT;
}

ptc_status ptc_wave_create(const ptc_model *model, ptc_wave *wave, ptc_error *error) {
    const ptc_network *links =
        is_direct(model) ? model->embedding->guest : model->embedding->machine;
    *wave = (ptc_wave){.model = model,
                       .links = links,
                       .loads = ptc_allocate(2 * (int64_t)links->link_count, sizeof(ptc_arc_load)),
                       .distances = ptc_allocate(links->node_count, sizeof(int32_t *))};
    return wave->loads && wave->distances ? PTC_OK : PTC_FAIL_MEMORY(error);
}

void ptc_wave_release(ptc_wave *wave) {
    for (ptc_node node = 0; wave->distances && node < wave->links->node_count; node++) {
        free(wave->distances[node]);
    }
    free(wave->distances);
    free(wave->loads);
    free(wave->messages);
    free(wave->arcs);
}

void ptc_wave_clear(ptc_wave *wave) {
    memset(wave->loads, 0, 2 * (size_t)wave->links->link_count * sizeof *wave->loads);
    wave->message_count = wave->arc_count = 0;
}

/* Returns where the arcs of the new message go, or NULL without memory. */
static ptc_arc *append(ptc_wave *wave, ptc_wave_message message) {
    ptc_wave_message *messages =
        ptc_grow(wave->messages, &wave->message_capacity, wave->message_count, sizeof *messages);
    if (!messages) {
        return NULL;
    }
    wave->messages = messages;
    ptc_arc *arcs =
        ptc_grow(wave->arcs, &wave->arc_capacity, wave->arc_count + message.hops, sizeof *arcs);
    if (!arcs) {
        return NULL;
    }
    wave->arcs = arcs;
    message.first_arc = wave->arc_count;
    messages[wave->message_count++] = message;
    wave->arc_count += message.hops;
    return arcs + message.first_arc;
}

static bool follow_route(ptc_wave *wave, ptc_link edge, bool forward, ptc_wave_message message) {
    const ptc_embedding *embedding = wave->model->embedding;
    const ptc_network *links = wave->links;
    const ptc_node *route = embedding->route_nodes + embedding->route_start[edge];
    message.hops = ptc_embedding_hops(embedding, edge);
    ptc_arc *arcs = append(wave, message);
    for (int32_t hop = 0; arcs && hop < message.hops; hop++) {
        /* The link is known to be there, and among so few a scan beats a search. */
        ptc_arc arc = links->first_arc[route[hop + !forward]];
        while (links->arc_head[arc] != route[hop + forward]) {
            arc++;
        }
        arcs[hop] = arc;
    }
    return arcs != NULL;
}

static const int32_t *distances_to(ptc_wave *wave, ptc_node target) {
    if (!wave->distances[target]) {
        ptc_node *order = ptc_allocate(wave->links->node_count, sizeof *order);
        wave->distances[target] =
            order ? ptc_allocate(wave->links->node_count, sizeof(int32_t)) : NULL;
        if (wave->distances[target]) {
            ptc_network_distances(wave->links, target, wave->distances[target], order);
        }
        free(order);
    }
    return wave->distances[target];
}

static bool follow_shortest_path(ptc_wave *wave, ptc_node at, ptc_node target,
                                 ptc_wave_message message) {
    const int32_t *distance = distances_to(wave, target);
    if (!distance) {
        return false;
    }
    message.hops = distance[at];
    ptc_arc *arcs = append(wave, message);
    for (int32_t hop = 0; arcs && hop < message.hops; hop++) {
        arcs[hop] = ptc_network_next_arc(wave->links, distance, at, target);
        at = wave->links->arc_head[arcs[hop]];
    }
    return arcs != NULL;
}

static bool trace(ptc_wave *wave, ptc_wave_message message) {
    const ptc_vertex source = message.source, target = message.target;
    const ptc_embedding *embedding = wave->model->embedding;
    ptc_arc edge = ptc_network_arc(embedding->guest, source, target);
    if (!is_direct(wave->model)) {
        return edge == PTC_NONE
                   ? follow_shortest_path(wave, embedding->placement[source],
                                          embedding->placement[target], message)
                   : follow_route(wave, embedding->guest->arc_link[edge], source < target, message);
    }
    if (edge == PTC_NONE) {
        return follow_shortest_path(wave, source, target, message);
    }
    message.hops = 1;
    ptc_arc *arcs = append(wave, message);
    if (arcs) {
        *arcs = edge;
    }
    return arcs != NULL;
}

ptc_status ptc_wave_add(ptc_wave *wave, ptc_wave_message message, ptc_error *error) {
    return trace(wave, message) ? PTC_OK : PTC_FAIL_MEMORY(error);
}

static int by_start(const void *left, const void *right) {
    const ptc_wave_message *one = left, *other = right;
    if (one->start_us != other->start_us) {
        return one->start_us < other->start_us ? -1 : 1;
    }
    return one->source != other->source ? one->source - other->source : one->target - other->target;
}

static void add_to(ptc_load *load, ptc_load more) {
    load->messages += more.messages;
    load->bytes += more.bytes;
}

static void load_route(ptc_wave *wave, const ptc_wave_message *leader) {
    const ptc_wave_message message = *leader;
    double busy_us = message.convoy.bytes / wave->model->figures.bandwidth_bytes_us;
    for (int32_t hop = 0; hop < message.hops; hop++) {
        ptc_arc_load *load = &wave->loads[wave->arcs[message.first_arc + hop]];
        add_to(&load->all, message.convoy);
        load->clear_us =
            (load->clear_us > message.start_us ? load->clear_us : message.start_us) + busy_us;
    }
}

void ptc_wave_load(ptc_wave *wave) {
    ptc_wave_message *messages = wave->messages;
    if (wave->message_count > 0) {
        qsort(messages, (size_t)wave->message_count, sizeof *messages, by_start);
    }
    for (int64_t first = 0, end = 0; first < wave->message_count; first = end) {
        ptc_load convoy = {0};
        for (; end < wave->message_count && by_start(&messages[first], &messages[end]) == 0;
             end++) {
            add_to(&convoy, (ptc_load){1, (float)messages[end].bytes});
        }
        for (int64_t i = first; i < end; i++) {
            messages[i].convoy = convoy;
        }
        load_route(wave, &messages[first]);
    }
}

ptc_passage ptc_model_passage(const ptc_model *model, int32_t hops, int64_t bytes) {
    const ptc_settings *settings = &model->settings;
    ptc_passage passage = {bytes, settings->chunk_bytes, hops, 1, hops, 0};
    if (hops == 1 || settings->store_and_forward) {
        passage.chunk_bytes = PTC_MAX_CHUNK_BYTES;
    } else if (passage.chunk_bytes == 0) {
        bool has_own = settings->figures.bandwidth_bytes_us > 0;
        passage.chunk_bytes =
            ptc_cost_chunk_bytes(has_own ? &settings->figures : &model->figures, hops, bytes);
    }
    return passage;
}

/* A link is shared fairly, so a longer message delays this one no more than an equal one would. */
static float in_messages(ptc_load load, float messages_a_byte) {
    float equals = load.bytes * messages_a_byte;
    return equals < load.messages ? equals : load.messages;
}

/* What a link has passed before the message starts is not in its way. */
ptc_transit ptc_wave_transit(const ptc_wave *wave, const ptc_wave_message *message) {
    ptc_passage passage = ptc_model_passage(wave->model, message->hops, message->bytes);
    float messages_a_byte = message->bytes > 0 ? 1 / (float)message->bytes : 0;
    double bandwidth = wave->model->figures.bandwidth_bytes_us;
    float peak = 0, total = 0;
    for (int32_t hop = 0; hop < message->hops; hop++) {
        ptc_arc_load on_arc = wave->loads[wave->arcs[message->first_arc + hop]];
        float backlog_bytes = (float)((on_arc.clear_us - message->start_us) * bandwidth);
        on_arc.all.bytes = backlog_bytes < on_arc.all.bytes ? backlog_bytes : on_arc.all.bytes;
        float load = in_messages(on_arc.all, messages_a_byte);
        peak = load > peak ? load : peak;
        total += load;
    }
    passage.companions = in_messages(message->convoy, messages_a_byte) - 1;
    passage.peak_load = peak;
    passage.total_load = total;
    ptc_transit transit = {.whole_us = ptc_cost_passage_us(&wave->model->figures, &passage)};
    passage.hops = passage.hops > 0;
    passage.total_load = peak;
    transit.link_us = ptc_cost_passage_us(&wave->model->figures, &passage);
    return transit;
}
