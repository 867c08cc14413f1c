/* Running one rank of a program that runs on the emulated machine. */
#ifndef PTC_PRELOADING_H
#define PTC_PRELOADING_H

#include "options.h"

#include <limits.h>

/* Fails if this installation has no library to preload. */
ptc_status ptc_preload_folder(char folder[PATH_MAX], ptc_error *error);

/* Has the programs that this process starts preload a library of that folder. */
ptc_status ptc_preload_add(const char *library, ptc_error *error);

/* Has them look for libraries in this folder too. */
ptc_status ptc_library_folder_add(const char *folder, ptc_error *error);

/* Runs the program with the library preloaded, and ends as it does if it fails. A program that
 * succeeds without having run on the machine is a failure too. */
ptc_status ptc_preload_run(const ptc_operands *program, ptc_error *error);

#endif
