/* A simulated rank as a process: its arguments, its start and its end. */
#include "simulation.h"

#include "abi/backend.h"
#include "messages.h"
#include "settings/milestones.h"
#include "wrap.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <simgrid/actor.h>
#include <simgrid/host.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xbt/config.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the C library's and the linker's */
extern void *__dso_handle;
void __cxa_finalize(void *library);
/* NOLINTEND(bugprone-reserved-identifier) */

int main(int argc, char **argv, char **environment);
/* SimGrid starts this in place of main, where a program has it. */
PTC_API void user_main_(void);

static jmp_buf ending;
static int exit_status;
static pid_t simulator; /* 0 until main is called */

ptc_shared *ptc_simulation_shared(void) {
    sg_host_t keeper = sg_host_by_name("node-0");
    ptc_shared *all = sg_host_get_data(keeper);
    if (!all) {
        int count = sg_cfg_get_int("smpi/np");
        all = ptc_job_allocate(1, sizeof *all + (size_t)count * sizeof *all->ranks);
        all->rank_count = count;
        all->start_date = time(NULL);
        all->barrier = sg_barrier_init((unsigned)count);
        sg_host_set_data(keeper, all);
    }
    return all;
}

/* Without exit handlers: they belong to single ranks, which no longer exist. */
void ptc_simulation_end(int status) {
    ptc_error none = {""};
    int written = ptc_conclude("ptcube", PTC_OK, &none);
    fflush(NULL);
    _exit(status != PTC_EXIT_DONE ? status : written);
}

void ptc_simulation_lacks(const char *call) {
    ptc_job_stop("the program called %s, which ptcube cannot simulate under SimGrid; build it with "
                 "mpicc and run it with --clock virtual --allow-unsupported instead",
                 call);
}

void ptc_backend_exit(int status) {
    exit_status = status;
    longjmp(ending, 1);
}

/* A forked child is a process like any other, and only a rank's main thread can end it alone. */
WRAP(_Noreturn void, _exit, (int status)) {
    if (getpid() != simulator) {
        _exit(status);
    }
    if (!ptc_is_ranks_thread()) {
        ptc_simulation_end(status);
    }
    ptc_backend_exit(status);
}

WRAP(_Noreturn void, _Exit, (int status)) {
    ptc_wrapped__exit(status);
}

static void flush_streams(void) {
    fflush(NULL);
}

/* The program's exit handlers and destructors may still call MPI. */
WRAP(_Noreturn void, exit, (int status)) {
    __cxa_finalize(&__dso_handle);
    if (getpid() != simulator) {
        flush_streams();
    }
    ptc_wrapped__exit(status);
}

/* Handlers and timers are the process's, and no other rank would run meanwhile. */
static void refuse_wait_for_signal(const char *call) {
    if (ptc_is_ranks_thread()) {
        ptc_job_stop("the program waits for a signal in %s, but simulated ranks share one process "
                     "and its signals; build it with mpicc and run it with --clock virtual instead",
                     call);
    }
}

WRAP(int, pause, (void)) {
    refuse_wait_for_signal("pause");
    return pause();
}

WRAP(int, sigsuspend, (const sigset_t *mask)) {
    refuse_wait_for_signal("sigsuspend");
    return sigsuspend(mask);
}

/* The words after the first "--" of the simulator's command line, where SimGrid reads no options.
 */
static char **read_arguments(int *count) {
    FILE *file = fopen("/proc/self/cmdline", "r");
    char **words = NULL, *word = NULL;
    size_t capacity = 0;
    *count = 0;
    while (file && getdelim(&word, &capacity, '\0', file) > 0 && strcmp(word, "--") != 0) {
    }
    while (file && getdelim(&word, &capacity, '\0', file) > 0) {
        words = reallocarray(words, (size_t)*count + 2, sizeof *words);
        if (!words || !(words[*count] = strdup(word))) {
            ptc_job_stop("out of memory");
        }
        words[++*count] = NULL;
    }
    if (*count == 0) {
        ptc_job_stop("start this program with ptcube run --simulate");
    }
    free(word);
    fclose(file);
    return words;
}

/* A launcher ends the job when a rank fails or leaves MPI unfinished. The others first get a moment
 * in which to say why, as they would in a real job. */
static void end_early_if_failed(void) {
    static const double MOMENT_S = 1e-3;
    int started = 0, finalized = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&finalized);
    if (finalized || (!started && exit_status == PTC_EXIT_DONE)) {
        return;
    }
    sg_actor_sleep_for(MOMENT_S);
    if (ptc_job.running) {
        fflush(stdout);
        ptc_warn("ptcube",
                 "the program's rank %d exited with status %d without calling MPI_Finalize",
                 ptc_runtime_vertex(ptc_job.runtime), exit_status);
    } else if (started) {
        ptc_warn("ptcube", "a rank exited with status %d without calling MPI_Finalize",
                 exit_status);
    }
    ptc_simulation_end(exit_status != PTC_EXIT_DONE ? exit_status : PTC_EXIT_FAILED);
}

static void run_main(int count, char **arguments) {
    simulator = getpid();
    if (setjmp(ending) == 0) {
        ptc_wrapped_exit(main(count, arguments, environ));
    }
}

void user_main_(void) {
    ptc_pmpi_resolve();
    ptc_shared *all = ptc_simulation_shared();
    ptc_simulated_rank *own = &all->ranks[all->started++];
    *own = (ptc_simulated_rank){&ptc_job, &ptc_thread};
    int count;
    char **arguments = read_arguments(&count);
    if (own == all->ranks) {
        program_invocation_name = strdup(arguments[0]);
        program_invocation_short_name = basename(program_invocation_name);
        ptc_deadlock_watch();
        pthread_atfork(flush_streams, NULL, NULL); /* or a child would write all ranks' again */
    }
    run_main(count, arguments);
    end_early_if_failed();
    all->exit_status = all->exit_status != PTC_EXIT_DONE ? all->exit_status : exit_status;
    if (++all->ended == all->rank_count) {
        ptc_simulation_end(all->exit_status);
    }
}
