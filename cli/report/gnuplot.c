#include "gnuplot.h"

#include "failure.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Files, not pipes, so that neither side can wait for the other. Returns an errno value. */
static int run_gnuplot(FILE *script, FILE *picture, int *ending) {
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure) {
        return failure;
    }
    char *arguments[] = {"gnuplot", "--default-settings", NULL}; /* not the user's ~/.gnuplot */
    pid_t child = 0;
    failure = posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
    if (!failure) {
        failure = posix_spawn_file_actions_adddup2(&actions, fileno(picture), STDOUT_FILENO);
    }
    if (!failure) {
        failure = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    }
    if (!failure && waitpid(child, ending, 0) < 0) {
        failure = errno;
    }
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static bool copy_svg(FILE *picture, FILE *stream) {
    char *text = NULL;
    size_t capacity = 0;
    rewind(picture);
    const char *svg = getdelim(&text, &capacity, '\0', picture) > 0 ? strstr(text, "<svg") : NULL;
    bool whole = svg && strstr(svg, "</svg>");
    if (whole) {
        fputs(svg, stream);
    }
    free(text);
    return whole;
}

static ptc_status draw(FILE *script, FILE *picture, FILE *stream, bool *missing, ptc_error *error) {
    int ending = 0;
    int failure = fseek(script, 0, SEEK_SET) != 0 ? errno : run_gnuplot(script, picture, &ending);
    if (failure == ENOENT) {
        *missing = true;
        return PTC_OK;
    }
    if (failure) {
        return PTC_FAIL(error, PTC_ERR_SYSTEM, "cannot run gnuplot: %s", strerror(failure));
    }
    if (ending != 0 || !copy_svg(picture, stream)) {
        return PTC_FAIL(error, PTC_ERR_SYSTEM,
                        "gnuplot drew no chart; the report needs gnuplot 5 with its svg terminal");
    }
    return PTC_OK;
}

ptc_status ptc_gnuplot_draw(FILE *stream, void (*write_script)(FILE *script, const void *content),
                            const void *content, bool *missing, ptc_error *error) {
    FILE *script = tmpfile();
    FILE *picture = script ? tmpfile() : NULL;
    ptc_status status = PTC_OK;
    if (picture) {
        write_script(script, content);
        status = draw(script, picture, stream, missing, error);
        fclose(picture);
    } else {
        status = PTC_FAIL(error, PTC_ERR_SYSTEM, "cannot make a temporary file for gnuplot: %s",
                          strerror(errno));
    }
    if (script) {
        fclose(script);
    }
    return status;
}
