/* Pairing messages with receives by MPI's rules: a message takes the oldest receive that fits it,
 * and a receive the oldest message. */
#ifndef PTC_MATCHING_H
#define PTC_MATCHING_H

#include "flow.h"
#include "stream.h"

/* A message that has arrived and that no receive has taken. */
struct ptc_message {
    ptc_list in_flow, in_arrival_order;
    bool claimed;       /* by a matched probe */
    ptc_stream *stream; /* of an early message */
    ptc_header packet;  /* its body follows */
};

/* Each flow has the receives that name its peer, and that peer's messages. */
typedef struct ptc_matching {
    ptc_list posted_any; /* receives from any peer */
    ptc_list unexpected; /* the messages of all flows */
    uint64_t receive_serial;
} ptc_matching;

static inline bool ptc_envelope_fits(ptc_envelope wanted, const ptc_header *packet) {
    return wanted.context == packet->context &&
           (wanted.tag == PTC_ANY_TAG || wanted.tag == packet->tag);
}

static inline void ptc_match_post(ptc_runtime *runtime, ptc_request *receive, ptc_list *posted) {
    receive->serial = runtime->matching->receive_serial++;
    receive->posted = true;
    ptc_list_append(posted, &receive->entry);
}

void ptc_match_arrival(ptc_runtime *runtime, ptc_flow *flow, ptc_header *packet,
                       ptc_stream *stream);
/* Takes the receive that an eager packet matches, if its payload can land there as it is. */
ptc_request *ptc_match_claim(ptc_runtime *runtime, ptc_header *packet);
void ptc_match_receive(ptc_runtime *runtime, ptc_request *receive);
void ptc_match_message(ptc_runtime *runtime, ptc_request *receive, ptc_message *message);
/* Takes an early message that nothing has matched out of its relays, into memory here. */
void ptc_match_buffer_early(ptc_runtime *runtime, ptc_message *message);
/* Copies as much of a matched message as the receive has room for. */
void ptc_match_copy(ptc_runtime *runtime, ptc_request *receive, const void *packed);

#endif
