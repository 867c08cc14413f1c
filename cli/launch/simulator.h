/* Starting the benchmark, or a program built by `ptcube cc`, under SimGrid. */
#ifndef PTC_SIMULATOR_H
#define PTC_SIMULATOR_H

#include "hosts/placement.h"
#include "launcher.h"
#include "platform.h"

enum { PTC_MAX_SIMULATED_NODES = 10240 };

typedef struct ptc_simulation {
    ptc_platform platform;
    int32_t ranks;        /* 0: one for each node */
    const char *module;   /* the path of what each rank runs */
    bool is_program;      /* a user's, of which each rank gets a copy */
    const char *selector; /* NULL: Open MPI's */
    bool quiet;           /* a program's run shows no progress */
    bool dry_run;         /* print the command, and keep the files that it names */
} ptc_simulation;

/* --simulate */
ptc_option_group ptc_simulate_option(bool *simulate);
/* --mpi-selector. It has no heading, so it belongs straight after that. */
ptc_option_group ptc_selector_option(const char **selector);

/* A file that is installed only with SimGrid. Without that, it says what to install. */
ptc_status ptc_simulation_file(const char *name, char path[PATH_MAX], ptc_error *error);

/* Refuses options that only real ranks have, and more than PTC_MAX_SIMULATED_NODES unless forced.
 */
ptc_status ptc_simulation_check(const ptc_network *machine, const ptc_launcher *launcher,
                                ptc_placement_policy placement, ptc_error *error);

/* The same limit, before seconds go into building the networks. `machine` may be NULL. */
ptc_status ptc_simulation_check_spec(const char *machine, const ptc_launcher *launcher,
                                     ptc_error *error);

/* Runs the ranks, and leaves no file behind. A program's `arguments` begin with its
 * name, and the benchmark's do not. If the simulation fails, this process ends in the same way. */
ptc_status ptc_simulation_start(const ptc_simulation *simulation, const ptc_command_line *arguments,
                                ptc_error *error);

#endif
