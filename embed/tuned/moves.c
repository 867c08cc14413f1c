#include "quotient.h"

enum { STEPS_A_DRAW = 12 };

/* Takes the next byte of `bits` as a choice among `count`. */
static int32_t choose(uint64_t *bits, int32_t count) {
    int32_t choice = (int32_t)(((*bits & 0xff) * (uint64_t)count) >> 8);
    *bits >>= 8;
    return choice;
}

static ptc_node draw_target(ptc_quotient *quotient, int32_t leader) {
    const ptc_network *machine = quotient->search->machine;
    ptc_random *random = &quotient->search->random;
    uint64_t bits = ptc_random_next(random);
    ptc_node at = quotient->place[leader];
    int32_t degree = quotient->first_arc[leader + 1] - quotient->first_arc[leader];
    if (choose(&bits, 2) && degree > 0) {
        int32_t arc = quotient->first_arc[leader] + ptc_random_below(random, degree);
        at = ptc_quotient_far_end(quotient, &quotient->arcs[arc]);
    }
    ptc_node before = PTC_NONE;
    for (int32_t hops = 1 + choose(&bits, 4); hops > 0; hops--) {
        int32_t links = ptc_network_degree(machine, at);
        const ptc_node *heads = machine->arc_head + machine->first_arc[at];
        int32_t turn = links > 16 ? ptc_random_below(random, links) : choose(&bits, links);
        ptc_node next = heads[turn] != before ? heads[turn] : heads[turn ? turn - 1 : links - 1];
        before = at;
        at = next;
    }
    return at;
}

/* Sends what lies on `from` to `to`. Its leader lies on some image of `from`, and follows suit. */
static void send(ptc_quotient *quotient, ptc_node from, ptc_node to, ptc_move *move) {
    int32_t leader = quotient->holder[quotient->node_orbit[from]];
    if (leader != PTC_NONE && !quotient->is_moving[leader]) {
        ptc_node old = quotient->place[leader];
        int32_t element =
            quotient->difference[quotient->node_element[old]][quotient->node_element[from]];
        quotient->place[leader] = ptc_quotient_image(quotient, element, to);
        quotient->is_moving[leader] = true;
        move->leader[move->count] = leader;
        move->from[move->count++] = old;
    }
}

bool ptc_move_draw(ptc_quotient *quotient, int32_t leader, bool whole_module, ptc_move *move) {
    const bool *usable = quotient->search->usable;
    quotient->search->steps += STEPS_A_DRAW;
    ptc_node from = quotient->place[leader];
    ptc_node to = draw_target(quotient, leader);
    int32_t width = whole_module ? PTC_PETERSEN_NODES : 1;
    if (whole_module) {
        from -= from % PTC_PETERSEN_NODES;
        to -= to % PTC_PETERSEN_NODES;
    }
    for (int32_t i = 0; i < width; i++) {
        if (from == to || !usable[from + i] || !usable[to + i]) {
            return false;
        }
    }
    move->count = 0;
    for (int32_t i = 0; i < width; i++) {
        send(quotient, from + i, to + i, move);
        send(quotient, to + i, from + i, move);
    }
    return true;
}

void ptc_move_keep(ptc_quotient *quotient, const ptc_move *move) {
    for (int32_t i = 0; i < move->count; i++) {
        quotient->holder[quotient->node_orbit[move->from[i]]] = PTC_NONE;
    }
    for (int32_t i = 0; i < move->count; i++) {
        int32_t leader = move->leader[i];
        quotient->holder[quotient->node_orbit[quotient->place[leader]]] = leader;
        quotient->is_moving[leader] = false;
    }
}

void ptc_move_undo(ptc_quotient *quotient, const ptc_move *move) {
    for (int32_t i = 0; i < move->count; i++) {
        quotient->place[move->leader[i]] = move->from[i];
        quotient->is_moving[move->leader[i]] = false;
    }
}
