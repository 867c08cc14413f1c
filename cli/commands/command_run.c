/* ptcube run: starts an unmodified MPI program on the emulated machine. */
#include "best/best.h"
#include "command.h"
#include "common_options.h"
#include "failure.h"
#include "files.h"
#include "hosts/host.h"
#include "launch/executable.h"
#include "launch/forwarder.h"
#include "launch/launcher.h"
#include "launch/preloading.h"
#include "launch/program.h"
#include "launch/simulator.h"
#include "messages.h"
#include "settings/launched.h"
#include "settings/run_settings.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Under a launcher this process is one rank already, and must not start a job of its own. But the
 * shell of `srun --pty` has a rank's variables too. It is known by its terminal, by being the only
 * task, or by the user's naming a launcher. */
static bool is_a_rank(const ptc_launcher *launcher) {
    if (launcher->dry_run || !ptc_is_launched()) {
        return false;
    }
    const char *tasks = getenv("PMI_SIZE") ? getenv("PMI_SIZE") : getenv("SLURM_STEP_NUM_TASKS");
    bool interactive = getenv("SLURM_PTY_PORT") && (isatty(STDIN_FILENO) || isatty(STDERR_FILENO));
    return getenv("OMPI_COMM_WORLD_RANK") ||
           !(launcher->program || interactive || (tasks && strcmp(tasks, "1") == 0));
}

/* Refuses here what the ranks would, sparing the user a launch and the launcher's complaints. */
static ptc_status check_settings(ptc_run_settings *settings, bool local, ptc_error *error) {
    if (settings->stats_path && local) {
        PTC_TRY(ptc_file_check_writable(settings->stats_path, error));
        ptc_embedding_request kept = settings->request;
        kept.guest = NULL; /* fresh statistics may replace those that serve as the guest */
        PTC_TRY(ptc_request_check_outputs(&kept, (const char *[]){settings->stats_path}, 1, error));
    }
    ptc_embedding *embedding;
    settings->tuning.effort_steps = 1;
    PTC_TRY(ptc_embedding_make(&settings->request, &embedding, error));
    ptc_embedding_destroy(embedding);
    return PTC_OK;
}

typedef struct request {
    ptc_launcher launcher;
    bool simulate;
    ptc_operands program;
    ptc_run_settings settings;
    ptc_network *machine, *guest;
    ptc_command_line words;
} request;

static int program_ranks(const request *asked) {
    return asked->settings.ranks ? (int)asked->settings.ranks : asked->guest->node_count;
}

/* Each rank starts as `ptcube wrap`, so that the launcher and its daemons preload nothing. */
static ptc_status launch(request *asked, ptc_error *error) {
    const bool local = ptc_launcher_is_local(&asked->launcher);
    char program[PATH_MAX], path[PATH_MAX];
    ptc_run_settings *settings = &asked->settings;
    /* On other hosts the ranks choose for themselves. */
    const bool is_crowded = !settings->choices.clock_given && local &&
                            asked->machine->node_count > ptc_host_allowed_cores();
    settings->runtime.clock = is_crowded ? PTC_CLOCK_VIRTUAL : settings->runtime.clock;
    const int processes = settings->runtime.clock == PTC_CLOCK_WALL ? asked->machine->node_count
                                                                    : program_ranks(asked);
    PTC_TRY(ptc_launcher_check(&asked->launcher, processes, error));
    PTC_TRY(check_settings(&asked->settings, local, error));
    PTC_TRY(ptc_program_find(asked->program.values[0], local, false, program, error));
    PTC_TRY(ptc_preload_folder(path, error));
    PTC_TRY(ptc_installed_file("ptcube", path, error));
    ptc_command_line_add(&asked->words, "%s", path);
    ptc_command_line_add(&asked->words, "wrap");
    ptc_run_options_visit(ptc_forward_option, &asked->words);
    ptc_command_line_split(&asked->words, is_crowded ? "--clock=virtual" : "");
    if (is_crowded && !settings->quiet) {
        ptc_warn("ptcube", PTC_DEFAULT_CLOCK_NOTE);
    }
    ptc_program_add(&asked->words, program, &asked->program);
    return ptc_launcher_start(&asked->launcher, processes, &asked->words, error);
}

/* The settings reach the ranks in this process's environment. */
static ptc_status simulate(request *asked, ptc_error *error) {
    ptc_run_settings *settings = &asked->settings;
    char program[PATH_MAX];
    if (settings->runtime.clock != PTC_CLOCK_WALL || settings->allow_unsupported) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "%s is for real ranks; leave out that or --simulate",
                        settings->allow_unsupported ? "--allow-unsupported" : "--clock virtual");
    }
    PTC_TRY(ptc_simulation_check(asked->machine, &asked->launcher, settings->placement, error));
    PTC_TRY(ptc_program_find(asked->program.values[0], true, true, program, error));
    PTC_TRY(check_settings(settings, true, error));
    PTC_TRY(ptc_run_settings_note_folder(error));
    for (char **word = asked->program.values; *word; word++) {
        ptc_command_line_add(&asked->words, "%s", *word);
    }
    /* SimGrid only hosts the ranks, so its own links do not matter. */
    const ptc_simulation simulation = {
        .platform = {.machine = asked->machine, .figures = PTC_LINK_FIGURES_DEFAULT},
        .ranks =
            ptc_executable_build(program) == PTC_BUILD_SIMULATED_API ? 0 : program_ranks(asked),
        .module = program,
        .is_program = true,
        .quiet = settings->quiet,
        .dry_run = asked->launcher.dry_run};
    return ptc_simulation_start(&simulation, &asked->words, error);
}

static ptc_status start(request *asked, ptc_error *error) {
    if (!asked->simulate && is_a_rank(&asked->launcher)) {
        return ptc_preload_run(&asked->program, error);
    }
    PTC_TRY(ptc_run_settings_read(&asked->settings, error));
    if (asked->simulate) {
        PTC_TRY(
            ptc_simulation_check_spec(asked->settings.request.machine, &asked->launcher, error));
    }
    PTC_TRY(ptc_run_settings_fit_guest(&asked->settings, error));
    PTC_TRY(
        ptc_embedding_networks(&asked->settings.request, &asked->machine, &asked->guest, error));
    if (asked->machine->per_node > 1) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "a live rank has a node to itself, so this run cannot follow --per-node; "
                        "use ptcube predict or ptcube cost");
    }
    return asked->simulate ? simulate(asked, error) : launch(asked, error);
}

static int run(int argc, char **argv) {
    static const ptc_usage usage = {
        .name = "ptcube run",
        .operands = "[--] PROGRAM [ARGUMENT...]",
        .doc = "Run an unmodified MPI program on the emulated machine. It sees one rank for each "
               "vertex of the guest. For --simulate, build it with ptcube cc.\vExample:\n  ptcube "
               "run --machine pt:2x2 --guest cube:5 "
               "--stats stats.json -- ./program",
        .min_operands = 1,
        .max_operands = INT_MAX,
        .options_first = true};
    request asked = {0};
    ptc_option_group groups[PTC_RUN_OPTION_GROUPS + 2];
    ptc_run_options(groups);
    groups[PTC_RUN_OPTION_GROUPS] = ptc_simulate_option(&asked.simulate);
    groups[PTC_RUN_OPTION_GROUPS + 1] = ptc_launcher_options(&asked.launcher);
    ptc_error error;
    ptc_status status =
        ptc_options_parse(&usage, groups, PTC_LENGTH(groups), argc, argv, &asked.program, &error);
    if (status == PTC_OK && !asked.program.answered) {
        status = start(&asked, &error);
    }
    ptc_launcher_release(&asked.launcher);
    ptc_command_line_release(&asked.words);
    ptc_network_destroy(asked.machine);
    ptc_network_destroy(asked.guest);
    return ptc_conclude_as_rank(usage.name, status, &error);
}

const ptc_command ptc_command_run = {"run", "Run an unmodified MPI program on the machine", run};
