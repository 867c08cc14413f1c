#include "rank_identity.h"

#include "job.h"

#include "failure.h"
#include "messages.h"
#include "system/clock.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void replace_variable(const char *name, int value) {
    char text[16];
    snprintf(text, sizeof text, "%d", value);
    if (getenv(name) && setenv(name, text, 1) != 0) {
        ptc_job_stop("out of memory");
    }
}

long ptc_launcher_local_size(void) {
    const char *text = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    text = text ? text : getenv("MPI_LOCALNRANKS");
    return text ? strtol(text, NULL, 10) : 0;
}

static void rewrite_variables(int rank) {
    MPI_Comm host;
    int size, local_rank, local_size;
    MPI_Comm_size(ptc_job.world, &size);
    MPI_Comm_split_type(ptc_job.world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &local_rank);
    MPI_Comm_size(host, &local_size);
    MPI_Comm_free(&host);
    replace_variable("OMPI_COMM_WORLD_RANK", rank);
    replace_variable("OMPI_COMM_WORLD_SIZE", size);
    replace_variable("OMPI_COMM_WORLD_LOCAL_RANK", local_rank);
    replace_variable("OMPI_COMM_WORLD_NODE_RANK", local_rank);
    replace_variable("OMPI_COMM_WORLD_LOCAL_SIZE", local_size);
    replace_variable("MPI_LOCALRANKID", local_rank);
    replace_variable("MPI_LOCALNRANKS", local_size);
    replace_variable("PMIX_RANK", rank);
    /* Under mpirun, Slurm's variables describe mpirun's daemons or the batch script. */
    if (!getenv("OMPI_COMM_WORLD_RANK")) {
        replace_variable("PMI_RANK", rank);
        replace_variable("PMI_SIZE", size);
        replace_variable("SLURM_PROCID", rank);
        replace_variable("SLURM_LOCALID", local_rank);
        replace_variable("SLURM_NTASKS", size);
        replace_variable("SLURM_NPROCS", size);
    }
}

static const int fatal_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};

static struct {
    pid_t pid; /* a forked child is not the rank */
    char name[96];
    struct sigaction earlier[PTC_LENGTH(fatal_signals)];
} identity;

/* Safe in a signal handler. One write keeps the line whole. */
static void say(const char *deed) {
    char line[sizeof identity.name + 64];
    const char *end = stpcpy(stpcpy(stpcpy(line, identity.name), deed), "\n");
    if (getpid() == identity.pid && write(STDERR_FILENO, line, (size_t)(end - line)) < 0) {
        return; /* there is nowhere else to say it */
    }
}

/* The earlier handler then gets the signal: a fault happens again by itself. */
static void note_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    say("received a fatal signal");
    for (size_t i = 0; i < PTC_LENGTH(fatal_signals); i++) {
        if (fatal_signals[i] == number) {
            sigaction(number, &identity.earlier[i], NULL);
        }
    }
    if (info->si_code <= 0) {
        raise(number);
    }
}

static void note_exit(int status, void *unused) {
    (void)unused;
    if (ptc_job.running || status != 0) {
        say(ptc_job.running ? "exited without calling MPI_Finalize" : "exited with a failure");
    }
}

/* An exit status is a byte, and 0 would tell the launcher and the user that all went well. */
int ptc_MPI_Abort(MPI_Comm comm, int code) {
    say("called MPI_Abort");
    if (code % 256 == 0) {
        ptc_warn("ptcube", "the program aborted with code %d, so nothing was measured", code);
        code = PTC_EXIT_FAILED;
    }
    return MPI_Abort(comm, code);
}

void ptc_rank_identity_adopt(void) {
    if (PTC_IS_SIMULATED) {
        return; /* the ranks share one process, and have no launcher */
    }
    int rank, process;
    MPI_Comm_rank(ptc_job.world, &rank);
    MPI_Comm_rank(MPI_COMM_WORLD, &process);
    rewrite_variables(rank);
    if (rank == process) {
        return; /* the launcher's own messages are right */
    }
    identity.pid = getpid();
    snprintf(identity.name, sizeof identity.name,
             "ptcube: the program's rank %d, which the launcher calls %d, ", rank, process);
    const struct sigaction action = {.sa_sigaction = note_signal,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < PTC_LENGTH(fatal_signals); i++) {
        sigaction(fatal_signals[i], &action, &identity.earlier[i]);
    }
    on_exit(note_exit, NULL);
}
