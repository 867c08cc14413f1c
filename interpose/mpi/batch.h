/* Several sends and receives that complete as one request. */
#ifndef PTC_BATCH_H
#define PTC_BATCH_H

#include "communicator.h"

#include "exec/collective.h"

typedef struct ptc_batch ptc_batch;

ptc_batch *ptc_batch_begin(void);
/* Starts sending or receiving one block of a buffer, whose arguments have been checked. */
void ptc_batch_add(ptc_batch *batch, bool sending, const ptc_buffer *side, int block,
                   ptc_envelope envelope);
/* Gives up the batch. The request completes with the first failure among its parts, if any. */
ptc_request *ptc_batch_end(ptc_batch *batch);

#endif
