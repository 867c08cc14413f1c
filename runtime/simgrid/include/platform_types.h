/* For simulated ranks. See real/include/platform_types.h. */
#ifndef PTC_PLATFORM_TYPES_H
#define PTC_PLATFORM_TYPES_H

#include <simgrid/forward.h>
#include <stdbool.h>

#define PTC_IS_SIMULATED true

typedef sg_comm_t ptc_transfer;
#define PTC_NO_TRANSFER NULL
#define PTC_TRANSPORT

#endif
