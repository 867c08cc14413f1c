/* Finding a program's file, and telling how it was built. */
#ifndef PTC_EXECUTABLE_H
#define PTC_EXECUTABLE_H

#include <limits.h>
#include <stdbool.h>

/* Like mpirun, this looks on PATH and then in the current folder. *here says that only the second
 * had it. */
bool ptc_executable_find(const char *name, char path[PATH_MAX], bool *here);

typedef enum ptc_build {
    PTC_BUILD_ORDINARY, /* or a script, or unreadable */
    PTC_BUILD_STATIC,
    PTC_BUILD_PRIVILEGED,    /* set-user-ID or set-group-ID to someone else */
    PTC_BUILD_OTHER_VERSION, /* by another version's `ptcube cc` */
    PTC_BUILD_SIMULATED,     /* by `ptcube cc` */
    PTC_BUILD_SIMULATED_API  /* likewise, and it calls ptc_runtime_create */
} ptc_build;

ptc_build ptc_executable_build(const char *path);

/* Whether the text occurs in the file, as the name of each library function that it calls does. */
bool ptc_executable_mentions(const char *path, const char *text);

#endif
