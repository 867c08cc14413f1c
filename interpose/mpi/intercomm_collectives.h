/* Collectives between the two groups of an intercommunicator. */
#ifndef PTC_INTERCOMM_COLLECTIVES_H
#define PTC_INTERCOMM_COLLECTIVES_H

#include "communicator.h"

#include "exec/collective.h"

/* Starts a call that has been checked, other than a barrier or a scan. */
ptc_request *ptc_intercomm_start(ptc_comm *comm, const ptc_call *call);

#endif
