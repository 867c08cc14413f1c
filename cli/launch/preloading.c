#include "preloading.h"

#include "executable.h"
#include "failure.h"
#include "launcher.h"
#include "program_ending.h"
#include "settings/launched.h"
#include "settings/run_settings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

ptc_status ptc_preload_folder(char folder[PATH_MAX], ptc_error *error) {
#ifdef PTC_PRELOAD_FOLDER
    PTC_TRY(ptc_installed_file(PTC_PRELOAD_FOLDER "/" PTC_PRELOAD_LIBRARY, folder, error));
    *strrchr(folder, '/') = '\0';
    if (strpbrk(folder, ":;")) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "the loader cannot preload from '%.800s', which has a colon or semicolon "
                        "in it; move the installation",
                        folder);
    }
    return PTC_OK;
#else
    (void)folder;
    return PTC_FAIL(error, PTC_ERR_INPUT,
                    "running other programs needs Open MPI or an MPI of the MPICH family; build "
                    "ptcube again with one");
#endif
}

static ptc_status append_to_list(const char *variable, const char *item, ptc_error *error) {
    const char *earlier = getenv(variable);
    bool any = earlier && *earlier;
    char *list = NULL;
    if (asprintf(&list, "%s%s%s", any ? earlier : "", any ? ":" : "", item) < 0) {
        return PTC_FAIL_MEMORY(error);
    }
    int failed = setenv(variable, list, 1);
    free(list);
    return failed ? PTC_FAIL_MEMORY(error) : PTC_OK;
}

ptc_status ptc_library_folder_add(const char *folder, ptc_error *error) {
    return append_to_list("LD_LIBRARY_PATH", folder, error);
}

ptc_status ptc_preload_add(const char *library, ptc_error *error) {
    char folder[PATH_MAX], path[PATH_MAX + NAME_MAX + 1];
    PTC_TRY(ptc_preload_folder(folder, error));
    /* AddressSanitizer would refuse to come second, though the library replaces nothing of its. */
    PTC_TRY(append_to_list("ASAN_OPTIONS", "verify_asan_link_order=0", error));
    snprintf(path, sizeof path, "%s/%s", folder, library);
    if (!strchr(path, ' ')) {
        return append_to_list("LD_PRELOAD", path, error);
    }
    /* LD_PRELOAD is split at spaces, so a library in such a folder goes by its bare name. */
    PTC_TRY(ptc_library_folder_add(folder, error));
    return append_to_list("LD_PRELOAD", library, error);
}

static const char *likely_cause(const char *program) {
    char path[PATH_MAX];
    switch (ptc_executable_find(program, path, &(bool){false}) ? ptc_executable_build(path)
                                                               : PTC_BUILD_ORDINARY) {
    case PTC_BUILD_STATIC:
        return "it is linked statically, so no library can be preloaded into it; link it with "
               "MPI's shared libraries";
    case PTC_BUILD_PRIVILEGED:
        return "it is set-user-ID or set-group-ID, so the loader ignores LD_PRELOAD; run a copy";
    default:
        return "either it never called MPI_Init, or MPI ran without ptcube's preloaded library, as "
               "it does in a statically linked program, in a container, or in a copy of MPI that "
               "the program loads itself";
    }
}

ptc_status ptc_preload_run(const ptc_operands *program, ptc_error *error) {
    PTC_TRY(ptc_preload_add(PTC_PRELOAD_LIBRARY, error));
    PTC_TRY(ptc_run_settings_note_folder(error));
    if (ptc_is_launched()) {
        ptc_ending ending;
        PTC_TRY(ptc_ending_await(program->values, ptc_is_first_rank(), &ending, error));
        return ptc_ending_adopt(ending, program->values[0], likely_cause(program->values[0]),
                                error);
    }
    /* Without a launcher, MPI_Init itself says that one process is too few. */
    execvp(program->values[0], program->values);
    return PTC_FAIL(error, PTC_ERR_INPUT, "cannot run '%.800s': %s; check the path",
                    program->values[0], strerror(errno));
}
