#include "launched.h"

#include "failure.h"
#include "messages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

/* The launcher ends the job as soon as a rank fails, so the others give the first time to speak. */
enum { SECONDS_TO_BE_HEARD = 3 };

static const char *launcher_rank(void) {
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
    const char *rank = NULL;
    for (size_t i = 0; i < PTC_LENGTH(variables) && !rank; i++) {
        rank = getenv(variables[i]);
    }
    return rank;
}

bool ptc_is_launched(void) {
    return launcher_rank() != NULL;
}

bool ptc_is_first_rank(void) {
    const char *rank = launcher_rank();
    return !rank || strcmp(rank, "0") == 0;
}

/* Hydra ignores a rank that ends before MPI_Init, and the others would wait there for ever. This is
 * the request of the PMI-1 protocol that MPI_Abort makes. */
static void ask_launcher_to_end(int exit_status) {
    const char *connection = getenv("PMI_FD");
    if (connection && getenv("MPI_LOCALNRANKS")) { /* srun ends the job by itself */
        /* Hydra drops what it has not yet read from standard error. */
        for (int waited_ms = 0, unread; waited_ms < 1000 * SECONDS_TO_BE_HEARD &&
                                        ioctl(STDERR_FILENO, FIONREAD, &unread) == 0 && unread > 0;
             waited_ms++) {
            usleep(1000);
        }
        char request[32];
        const int length =
            snprintf(request, sizeof request, "cmd=abort exitcode=%d\n", exit_status);
        send((int)strtol(connection, NULL, 10), request, (size_t)length, MSG_NOSIGNAL);
    }
}

int ptc_conclude_as_rank(const char *command, ptc_status status, const ptc_error *error) {
    if (status != PTC_OK && !ptc_is_first_rank()) {
        sleep(SECONDS_TO_BE_HEARD);
    }
    const int exit_status = ptc_conclude(command, status, error);
    if (status != PTC_OK) {
        ask_launcher_to_end(exit_status);
    }
    return exit_status;
}
