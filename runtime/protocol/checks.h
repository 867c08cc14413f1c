/* The checks of a send or a receive, without starting it. They are in transfer.c. */
#ifndef PTC_CHECKS_H
#define PTC_CHECKS_H

#include "datatype.h"
#include "transfer.h"

ptc_status ptc_transfer_check(ptc_runtime *runtime, const void *buffer, int64_t count,
                              MPI_Datatype type, ptc_envelope envelope, bool receiving,
                              ptc_type_layout *layout);

#endif
