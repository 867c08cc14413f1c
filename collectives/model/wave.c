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

static bool trace(ptc_wave *wave, ptc_vertex source, ptc_vertex target, ptc_wave_message message) {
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

ptc_status ptc_wave_add(ptc_wave *wave, ptc_vertex source, ptc_vertex target, int64_t bytes,
                        int32_t label, ptc_error *error) {
    int64_t first = wave->arc_count;
    if (!trace(wave, source, target, (ptc_wave_message){.bytes = bytes, .label = label})) {
        return PTC_FAIL_MEMORY(error);
    }
    for (int64_t i = first; i < wave->arc_count; i++) {
        wave->loads[wave->arcs[i]].messages++;
        wave->loads[wave->arcs[i]].bytes += (float)bytes;
    }
    return PTC_OK;
}

ptc_passage ptc_model_passage(const ptc_model *model, int32_t hops, int64_t bytes) {
    const ptc_settings *settings = &model->settings;
    ptc_passage passage = {bytes, settings->chunk_bytes, hops, 1, hops};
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
ptc_transit ptc_wave_transit(const ptc_wave *wave, const ptc_wave_message *message) {
    ptc_passage passage = ptc_model_passage(wave->model, message->hops, message->bytes);
    float share = message->bytes > 0 ? 1 / (float)message->bytes : 0;
    float peak = 0, total = 0;
    for (int32_t hop = 0; hop < message->hops; hop++) {
        ptc_arc_load on_arc = wave->loads[wave->arcs[message->first_arc + hop]];
        float load =
            on_arc.bytes * share < on_arc.messages ? on_arc.bytes * share : on_arc.messages;
        peak = load > peak ? load : peak;
        total += load;
    }
    passage.peak_load = peak;
    passage.total_load = total;
    ptc_transit transit = {.whole_us = ptc_cost_passage_us(&wave->model->figures, &passage)};
    passage.hops = passage.hops > 0;
    passage.total_load = peak;
    transit.link_us = ptc_cost_passage_us(&wave->model->figures, &passage);
    return transit;
}
