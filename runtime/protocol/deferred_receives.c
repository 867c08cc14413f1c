/* Payload arrives in the host's order, so some receives may not take a message as soon as it fits.
 *
 * A wildcard is undecided until the timekeeper tells its match, and so is any receive behind one.
 * A receive that the program can cancel is held until the engine is known to have matched it, which
 * is when the rank goes to complete it, or a later receive or probe for the same envelope. */
#include "live_state.h"

#include "flow.h"
#include "matching.h"

/* The `serial` of an undecided receive is its ticket, and that of a held one is this. */
static const uint64_t HELD = UINT64_MAX;

static void defer(ptc_list *list, ptc_request *receive, uint64_t serial) {
    receive->serial = serial;
    receive->posted = true;
    ptc_list_append(list, &receive->entry);
}

static void let_match(ptc_runtime *runtime, ptc_request *receive) {
    ptc_list_remove(&receive->entry);
    receive->posted = false;
    ptc_match_receive(runtime, receive);
}

/* Those for the envelope, up to `last`, which may be NULL. */
static void release_held(ptc_runtime *runtime, ptc_envelope from, const ptc_request *last) {
    ptc_list *held = &runtime->live->held;
    for (ptc_list *at = held->next; at != held;) {
        ptc_request *receive = PTC_LIST_ITEM(at, ptc_request, entry);
        at = receive == last ? held : at->next;
        const ptc_envelope own = receive->envelope;
        if (own.context == from.context && own.peer == from.peer && own.tag == from.tag) {
            let_match(runtime, receive);
        }
    }
}

void ptc_live_hold_receives(ptc_runtime *runtime, bool holds) {
    runtime->live->holds_receives = holds;
}

void ptc_live_release_receive(ptc_runtime *runtime, const ptc_request *receive) {
    if (receive->posted && receive->serial == HELD) {
        release_held(runtime, receive->envelope, receive);
    }
}

void ptc_live_release_receives(ptc_runtime *runtime, ptc_envelope from) {
    release_held(runtime, from, NULL);
}

static bool has_undecided(const ptc_live *live, uint32_t context) {
    for (const ptc_list *at = live->undecided.next; at != &live->undecided; at = at->next) {
        if (PTC_LIST_ITEM(at, ptc_request, entry)->envelope.context == context) {
            return true;
        }
    }
    return false;
}

bool ptc_live_defer(ptc_runtime *runtime, ptc_request *receive) {
    ptc_live *live = runtime->live;
    const ptc_envelope from = receive->envelope;
    if (runtime->requests->in_callback) {
        return false;
    }
    const bool any_source = from.peer == PTC_ANY_VERTEX, any_tag = from.tag == PTC_ANY_TAG;
    const uint32_t ticket =
        any_source || any_tag || has_undecided(live, from.context)
            ? ptc_timeline_follow(&live->timeline, PTC_OP_RECEIVE, any_source ? PTC_ANY : from.peer,
                                  any_tag ? PTC_ANY : from.tag)
            : 0;
    if (ticket != 0) {
        defer(&live->undecided, receive, ticket);
    } else if (live->holds_receives && !any_source && !any_tag) {
        defer(&live->held, receive, HELD);
    } else {
        release_held(runtime, from, NULL);
    }
    return receive->posted;
}

void ptc_live_decide(ptc_runtime *runtime, const ptc_parcel *match) {
    ptc_list *undecided = &runtime->live->undecided;
    for (ptc_list *at = undecided->next; at != undecided; at = at->next) {
        ptc_request *receive = PTC_LIST_ITEM(at, ptc_request, entry);
        if (receive->serial == match->context && ptc_flow_with(runtime, match->source)) {
            receive->envelope.peer = match->source;
            receive->envelope.tag = match->tag;
            release_held(runtime, receive->envelope, NULL);
            let_match(runtime, receive);
            return;
        }
    }
}
