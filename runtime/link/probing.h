/* Receiving long packets without a copy, for links.c.
 *
 * A standing receive must take whatever comes, so it lands in the port's inbox. After a long
 * message for this vertex more are likely, and the port then probes for each packet instead. A bare
 * one that matches a posted receive goes straight into the program's buffer. A short message brings
 * the standing receive back, which is quicker for those. */
#ifndef PTC_PROBING_H
#define PTC_PROBING_H

#include "ports.h"

static inline void ptc_bare_header(const ptc_address *last, const MPI_Status *status,
                                   ptc_header *header) {
    int bytes;
    MPI_Get_count(status, MPI_BYTE, &bytes);
    *header = (ptc_header){.kind = PTC_PACKET_EAGER,
                           .body_bytes = (unsigned)bytes,
                           .source = last->source,
                           .target = last->target,
                           .context = last->context,
                           .tag = status->MPI_TAG - PTC_TAG_FIRST_BARE};
}

/* For a port whose packet has been dealt with. If false, the caller renews the standing receive. */
bool ptc_probing_takes_over(ptc_runtime *runtime, int32_t port);

/* Says whether a probing port has found a packet. The activity's object is the header of a bare
 * one, and otherwise NULL. */
bool ptc_probing_poll(ptc_runtime *runtime, ptc_activity *found);

void ptc_probing_close(ptc_runtime *runtime);

#endif
