#include "program.h"

#include "executable.h"
#include "failure.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* mpirun and srun take a lone colon for the start of a second program, even among a program's
 * arguments. */
void ptc_program_add(ptc_command_line *line, const char *path, const ptc_operands *program) {
    bool has_colon = false;
    for (int i = 1; i < program->count; i++) {
        has_colon |= strcmp(program->values[i], ":") == 0;
    }
    ptc_command_line_split(line, has_colon ? "--extra-colons --" : "--");
    ptc_command_line_add(line, "%s", path);
    for (int i = 1; i < program->count; i++) {
        const char *word = program->values[i];
        bool extended = has_colon && *word && !word[strspn(word, ":")];
        ptc_command_line_add(line, "%s%s", word, extended ? ":" : "");
    }
}

ptc_status ptc_program_find(const char *name, bool local, bool simulate, char path[PATH_MAX],
                            ptc_error *error) {
    bool here;
    bool found = ptc_executable_find(name, path, &here);
    if (!found && local) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "cannot run '%.800s': there is no such executable file; check its path and "
                        "permissions",
                        name);
    }
    ptc_build build = found ? ptc_executable_build(path) : PTC_BUILD_ORDINARY;
    const bool is_simulated = build == PTC_BUILD_SIMULATED || build == PTC_BUILD_SIMULATED_API;
    if (simulate && !is_simulated) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "'%.600s' was not built for simulation by this version of ptcube; build it "
                        "with ptcube cc or ptcube c++, "
                        "or use --clock virtual in place of --simulate",
                        name);
    }
    if (!simulate && (is_simulated || build == PTC_BUILD_OTHER_VERSION)) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "'%.600s' was built by ptcube cc; add --simulate, or build it with mpicc "
                        "for real ranks",
                        name);
    }
    if (!simulate && !here) {
        snprintf(path, PATH_MAX, "%s", name);
    }
    /* SimGrid loads it again for each rank, and an earlier one may have changed the folder. */
    char whole[PATH_MAX];
    if (simulate && !realpath(path, whole)) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "cannot run '%.800s': %s", path, strerror(errno));
    }
    if (simulate) {
        snprintf(path, PATH_MAX, "%s", whole);
    }
    return PTC_OK;
}
