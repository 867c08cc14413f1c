/* One-sided calls. The target's network card serves them, so they take none of its rank's time. */
#ifndef PTC_ENGINE_WINDOWS_H
#define PTC_ENGINE_WINDOWS_H

#include "core.h"

/* Starts an access, a flush, a lock or an unlock. */
void ptc_windows_start(ptc_engine *engine, int32_t rank, const ptc_op *op, ptc_continuation done);

/* For the send's order. A message in a window's context comes after the accesses before it. */
ptc_list *ptc_windows_hold(const ptc_engine *engine, int32_t rank, const ptc_op *send);

#endif
