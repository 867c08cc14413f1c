/* SimGrid's smpirun is a shell script that splits its arguments at spaces and expands their
 * wildcards, so ptcube starts the program behind it, smpimain, directly. */
#include "simulator.h"

#include "executable.h"
#include "failure.h"
#include "messages.h"
#include "preloading.h"
#include "program_ending.h"
#include "progress.h"
#include "run/simulated_collectives.h"
#include "values.h"
#include "wire.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EAGER_MARGIN_BYTES = 256, /* for a packet's header */
    SMALL_STACK_KIB = 256,    /* ample for ptcube's own code */
    USUAL_STACK_KIB = 8192,
    /* Memory mappings: a copy of the program, two stacks, and their guard pages. */
    MAPPINGS_A_RANK = 7,
    MAPPINGS_BESIDES = 1000
};

/* Each imitates one library's choice of algorithm. The first is the default. */
static const struct {
    const char *name;
} selectors[] = {{"ompi"}, {"mpich"}, {"mvapich2"}, {"impi"}, {"default"}};

static ptc_status take_simulate(void *simulate, int key, const char *value, ptc_error *error) {
    (void)key, (void)value, (void)error;
    *(bool *)simulate = true;
    return PTC_OK;
}

ptc_option_group ptc_simulate_option(bool *simulate) {
    static const struct argp_option options[] = {
        {"simulate", PTC_FIRST_LONG_KEY, NULL, 0,
         "Run under SimGrid, on links of the given --latency and --bandwidth", 0},
        {0}};
    return (ptc_option_group){"Simulation:", options, take_simulate, simulate};
}

static ptc_status take_selector(void *selector, int key, const char *value, ptc_error *error) {
    (void)key;
    size_t row = 0;
    PTC_TRY(ptc_parse_name(value, "selector", PTC_NAMES(selectors), &row, error));
    *(const char **)selector = selectors[row].name;
    return PTC_OK;
}

ptc_option_group ptc_selector_option(const char **selector) {
    static const struct argp_option options[] = {
        {"mpi-selector", PTC_FIRST_LONG_KEY, "NAME", 0,
         "Whose algorithms the simulated mpi variant imitates: ompi (default), mpich, mvapich2, "
         "impi, "
         "or default, which is SimGrid's own naive set",
         0},
        {0}};
    return (ptc_option_group){NULL, options, take_selector, selector};
}

ptc_status ptc_simulation_file(const char *name, char path[PATH_MAX], ptc_error *error) {
    char relative[PATH_MAX];
    snprintf(relative, sizeof relative, "%s/%s", PTC_SIMULATION_FOLDER, name);
    if (access(PTC_SMPIMAIN, X_OK) != 0 || ptc_installed_file(relative, path, error) != PTC_OK) {
        return PTC_FAIL(
            error, PTC_ERR_INPUT,
            "simulation needs SimGrid, which this ptcube lacks; install it (Debian: "
            "libsimgrid-dev) and build ptcube again, or use --clock virtual or ptcube predict");
    }
    return PTC_OK;
}

static ptc_status check_nodes(const char *spec, int32_t nodes, const ptc_launcher *launcher,
                              ptc_error *error) {
    if (nodes > PTC_MAX_SIMULATED_NODES && !launcher->force) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "%.200s has %d nodes, and the memory of a simulation grows with their "
                        "square; keep to %d, use ptcube predict, or insist with --force",
                        spec, nodes, PTC_MAX_SIMULATED_NODES);
    }
    return PTC_OK;
}

ptc_status ptc_simulation_check_spec(const char *machine, const ptc_launcher *launcher,
                                     ptc_error *error) {
    return check_nodes(machine, ptc_spec_node_count(machine), launcher, error);
}

ptc_status ptc_simulation_check(const ptc_network *machine, const ptc_launcher *launcher,
                                ptc_placement_policy placement, ptc_error *error) {
    if (launcher->program || launcher->passed.count > 0) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "--simulate runs in one process here; leave out the launcher's options");
    }
    if (placement != PTC_PLACEMENT_RANK) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "--simulate gives each node a host of its own; leave out --placement");
    }
    char module[PATH_MAX];
    PTC_TRY(ptc_simulation_file("ptcube-bench-simulated.so", module, error));
    return check_nodes(machine->spec, machine->node_count, launcher, error);
}

typedef struct input_file {
    FILE *stream;
    char path[32];
} input_file;

typedef enum file_role { PLATFORM, HOSTS, FILE_COUNT } file_role;

/* Unless it is to be kept, the file has no name and lasts as long as the simulation. */
static ptc_status open_file(input_file *file, bool keep, ptc_error *error) {
    if (keep) {
        snprintf(file->path, sizeof file->path, "%s/ptcube-XXXXXX", P_tmpdir);
        file->stream = fdopen(mkstemp(file->path), "w");
    } else if ((file->stream = tmpfile())) {
        snprintf(file->path, sizeof file->path, "/dev/fd/%d", fileno(file->stream));
    }
    return file->stream ? PTC_OK
                        : PTC_FAIL(error, PTC_ERR_SYSTEM, "cannot make a temporary file: %s",
                                   strerror(errno));
}

static ptc_status write_files(const ptc_simulation *simulation, input_file files[FILE_COUNT],
                              ptc_error *error) {
    for (int role = 0; role < FILE_COUNT; role++) {
        PTC_TRY(open_file(&files[role], simulation->dry_run, error));
    }
    PTC_TRY(ptc_platform_write(files[PLATFORM].stream, &simulation->platform, error));
    ptc_platform_write_hosts(files[HOSTS].stream, simulation->platform.machine);
    for (int role = 0; role < FILE_COUNT; role++) {
        if (fflush(files[role].stream) != 0 || ferror(files[role].stream)) {
            return PTC_FAIL(error, PTC_ERR_SYSTEM, "cannot write a temporary file in %s: %s",
                            P_tmpdir, strerror(errno));
        }
    }
    return PTC_OK;
}

static int32_t count_ranks(const ptc_simulation *simulation) {
    return simulation->ranks ? simulation->ranks : simulation->platform.machine->node_count;
}

static int64_t limit_kib(int resource, int64_t unlimited_kib) {
    struct rlimit limit;
    bool limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return limited ? (int64_t)(limit.rlim_cur / 1024) : unlimited_kib;
}

/* A program gets the stack that it would have as a process. SimGrid reserves every rank's at the
 * start, so under `ulimit -v` they share half of what is allowed. */
static ptc_status choose_stack(const ptc_simulation *simulation, int64_t *stack_kib,
                               ptc_error *error) {
    const int64_t ranks = count_ranks(simulation);
    const int64_t allowed_kib = limit_kib(RLIMIT_AS, limit_kib(RLIMIT_DATA, INT64_MAX));
    const int64_t share_kib = allowed_kib / 2 / ranks;
    if (share_kib < SMALL_STACK_KIB) {
        return PTC_FAIL(
            error, PTC_ERR_INPUT,
            "simulating %lld ranks needs at least %lld MiB of address space, but ulimit "
            "allows %lld; raise ulimit -v, or use a smaller machine",
            (long long)ranks, (long long)ranks * 2 * SMALL_STACK_KIB / 1024,
            (long long)allowed_kib / 1024);
    }
    int64_t wanted_kib = simulation->is_program ? limit_kib(RLIMIT_STACK, USUAL_STACK_KIB) : 0;
    wanted_kib = wanted_kib < SMALL_STACK_KIB ? SMALL_STACK_KIB : wanted_kib;
    *stack_kib = wanted_kib < share_kib ? wanted_kib : share_kib;
    return PTC_OK;
}

static ptc_status check_mappings(const ptc_simulation *simulation, ptc_error *error) {
    char text[32] = "";
    FILE *file = simulation->is_program ? fopen("/proc/sys/vm/max_map_count", "r") : NULL;
    long allowed = file && fgets(text, sizeof text, file) ? strtol(text, NULL, 10) : LONG_MAX;
    if (file) {
        fclose(file);
    }
    const int32_t ranks = count_ranks(simulation);
    long needed = (long)ranks * MAPPINGS_A_RANK + MAPPINGS_BESIDES;
    return needed <= allowed
               ? PTC_OK
               : PTC_FAIL(
                     error, PTC_ERR_INPUT,
                     "%d copies of the program need up to %ld memory mappings, but this host "
                     "allows a "
                     "process %ld; raise the sysctl vm.max_map_count, or use a smaller machine",
                     ranks, needed, allowed);
}

/* An OpenMP runtime knows a team by its thread, and a rank may let others run inside a region. */
static void provide_for_openmp(ptc_command_line *line, const char *program) {
    const bool uses_llvm = ptc_executable_mentions(program, "__kmpc_fork_call");
    if (uses_llvm || ptc_executable_mentions(program, "GOMP_parallel")) {
        ptc_command_line_add(line, "--cfg=contexts/factory:thread");
    }
    if (uses_llvm) {
        ptc_warn("ptcube",
                 "a simulation cannot follow LLVM's OpenMP runtime, so the times of "
                 "parallel regions will be wrong; build with GCC, or use --clock virtual");
    }
}

static void add_settings(ptc_command_line *line, const ptc_simulation *simulation) {
    static const char *const settings[] = {
        /* A message takes its latency and then its share of the bandwidth, and no more. */
        "network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:1e18",
        PTC_SIMGRID_PRECISION ":1e-12", "network/loopback-bw:" PTC_FREE_BANDWIDTH,
        /* The runtime itself counts computation and polling. */
        "smpi/simulate-computation:no", "smpi/wtime:0", "smpi/test:0", "smpi/iprobe:0"};
    for (size_t i = 0; i < PTC_LENGTH(settings); i++) {
        ptc_command_line_add(line, "--cfg=%s", settings[i]);
    }
    /* Messages queue for a link, as on the engine. */
    ptc_command_line_add(line, "--cfg=maxmin/concurrency-limit:1");
    /* MPI's own messages leave at once up to the same size as the runtime's packets. */
    ptc_command_line_add(line, "--cfg=smpi/async-small-thresh:%d",
                         PTC_EAGER_BYTES + EAGER_MARGIN_BYTES);
    const char *selector = simulation->selector ? simulation->selector : selectors[0].name;
    line->incomplete |= setenv(PTC_SELECTOR_VARIABLE, selector, 1) != 0;
    ptc_command_line_add(line, "--cfg=smpi/coll-selector:%s", selector);
    for (size_t i = 0; i < PTC_LENGTH(ptc_untimed_collectives); i++) {
        ptc_command_line_add(line, "--cfg=%s:%s", ptc_untimed_collectives[i].setting,
                             ptc_untimed_collectives[i].algorithm);
    }
    ptc_command_line_add(line, "--cfg=smpi/privatization:%s",
                         simulation->is_program ? "dlopen" : "no");
    if (simulation->is_program) {
        provide_for_openmp(line, simulation->module);
    }
    const char *folder = getenv("TMPDIR"); /* SimGrid splits a setting at spaces and commas */
    if (simulation->is_program && folder && *folder && !strpbrk(folder, " \t\n,")) {
        ptc_command_line_add(line, "--cfg=smpi/tmpdir:%s", folder);
    }
    ptc_command_line_split(line, "--log=root.thresh:error --log=no_loc");
}

static ptc_status run_program(const ptc_command_line *line, const ptc_simulation *simulation,
                              int64_t stack_kib, ptc_error *error) {
    if (line->incomplete) {
        return PTC_FAIL_MEMORY(error);
    }
    char folder[PATH_MAX]; /* the program may have been built where ptcube had another place */
    PTC_TRY(ptc_simulation_file("simgrid", folder, error));
    PTC_TRY(ptc_library_folder_add(folder, error));
    if (!simulation->quiet) {
        ptc_progress_ticker_start_in_lines("ptcube: still simulating after");
    }
    ptc_ending ending;
    PTC_TRY(ptc_ending_await(line->words, true, &ending, error));
    if (WIFSIGNALED(ending.wait_status) && WTERMSIG(ending.wait_status) == SIGSEGV) {
        ptc_warn("ptcube run",
                 "each simulated rank had a stack of %lld KiB; if that was too small, raise ulimit "
                 "-s and ulimit -v",
                 (long long)stack_kib);
    }
    return ptc_ending_adopt(ending, simulation->module, "it never called MPI_Init", error);
}

static ptc_status start(const ptc_simulation *simulation, const ptc_command_line *arguments,
                        input_file files[FILE_COUNT], ptc_error *error) {
    int64_t stack_kib;
    PTC_TRY(choose_stack(simulation, &stack_kib, error));
    PTC_TRY(check_mappings(simulation, error));
    PTC_TRY(write_files(simulation, files, error));
    ptc_command_line line = {0};
    ptc_command_line_add(&line, "%s", PTC_SMPIMAIN);
    ptc_command_line_add(&line, "%s", simulation->module);
    ptc_command_line_add(&line, "--cfg=smpi/np:%d", count_ranks(simulation));
    ptc_command_line_add(&line, "--cfg=smpi/hostfile:%s", files[HOSTS].path);
    ptc_command_line_add(&line, "--cfg=contexts/stack-size:%lld", (long long)stack_kib);
    add_settings(&line, simulation);
    ptc_command_line_add(&line, "%s", files[PLATFORM].path);
    ptc_command_line_add(&line, "--");
    ptc_command_line_append(&line, arguments);
    ptc_status status = simulation->dry_run      ? ptc_command_line_print(&line, error)
                        : simulation->is_program ? run_program(&line, simulation, stack_kib, error)
                                                 : ptc_command_line_exec(&line, error);
    ptc_command_line_release(&line);
    return status;
}

ptc_status ptc_simulation_start(const ptc_simulation *simulation, const ptc_command_line *arguments,
                                ptc_error *error) {
    input_file files[FILE_COUNT] = {0};
    ptc_status status = start(simulation, arguments, files, error);
    for (int role = 0; role < FILE_COUNT && files[role].stream; role++) {
        fclose(files[role].stream);
        if (status != PTC_OK && simulation->dry_run) {
            unlink(files[role].path);
        }
    }
    return status;
}
