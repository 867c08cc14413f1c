/* Checking a runtime's settings, and filling in their defaults. */
#ifndef PTC_SETTINGS_H
#define PTC_SETTINGS_H

#include "emulator.h"

/* Comparing is collective, and fails on the ranks that differ from rank 0. */
ptc_status ptc_settings_compare(MPI_Comm comm, const ptc_settings *own, ptc_error *error);
ptc_status ptc_settings_adopt(ptc_runtime *runtime, const ptc_settings *given);
ptc_status ptc_figures_check(ptc_link_figures figures, ptc_error *error);

#endif
