/* Starting the machine inside MPI_Init, and stopping it inside MPI_Finalize. */
#include "job.h"

#include "abi/backend.h"
#include "allocate.h"
#include "c_locale.h"
#include "communicator.h"
#include "failure.h"
#include "files.h"
#include "hosts/host.h"
#include "live_sink.h"
#include "lock.h"
#include "lookahead.h"
#include "messages.h"
#include "mpi_request.h"
#include "node.h"
#include "rank_identity.h"
#include "record/recorder.h"
#include "relay_thread.h"
#include "run_record.h"
#include "system/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

struct ptc_job ptc_job;

static _Noreturn void abort_job(void) {
    MPI_Abort(MPI_COMM_WORLD, PTC_EXIT_FAILED);
    _exit(PTC_EXIT_FAILED);
}

void ptc_job_stop(const char *format, ...) {
    PTC_USE_C_LOCALE;
    char text[2 * sizeof(ptc_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fflush(stdout);
    ptc_warn("ptcube", "%s", text);
    abort_job();
}

/* It has a line for each rank that it concerns. */
static _Noreturn void stop_on_report(const char *report) {
    fflush(stdout);
    for (const char *line = report; *line; line += *line == '\n') {
        const int length = (int)strcspn(line, "\n");
        ptc_warn("ptcube", "%.*s", length, line);
        line += length;
    }
    abort_job();
}

void ptc_job_stop_on_fault(ptc_status status) {
    ptc_vertex vertex = ptc_runtime_vertex(ptc_job.runtime);
    if (ptc_live_has_engine_failed(ptc_job.runtime)) {
        stop_on_report(ptc_runtime_error(ptc_job.runtime));
    }
    if (vertex == PTC_NONE || !ptc_job.running) {
        ptc_job_stop("%s", ptc_runtime_error(ptc_job.runtime));
    }
    bool relay_may_compute =
        status == PTC_ERR_TIMEOUT && !ptc_job.settings.progress_thread && !ptc_job_is_live();
    ptc_job_stop("the program's rank %d, in %s: %s%s", vertex, ptc_call_name(ptc_thread.call),
                 ptc_runtime_error(ptc_job.runtime),
                 relay_may_compute
                     ? "; if a rank on the route is busy outside MPI, use --progress thread"
                     : "");
}

void *ptc_job_allocate(int64_t count, size_t item_bytes) {
    void *memory = ptc_allocate(count, item_bytes);
    if (!memory) {
        ptc_job_stop("out of memory");
    }
    return memory;
}

void ptc_job_start_thread(pthread_t *thread, void *(*run)(void *)) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int failure = pthread_create(thread, NULL, run, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure) {
        ptc_job_stop("cannot start a thread: %s", strerror(failure));
    }
}

static int process_rank(void) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

/* A launcher gives standard input to its first process, so that one trades nodes with whichever
 * would have held vertex 0. */
static void give_vertex_0_to_rank_0(ptc_placement *placement) {
    int32_t node_count = ptc_job.embedding->machine->node_count;
    ptc_node home = ptc_job.embedding->node_of[0];
    int *node_ranks = ptc_job_allocate(node_count, sizeof *node_ranks);
    for (ptc_node node = 0; node < node_count; node++) {
        bool trades = ptc_placement_rank(placement, node) == 0;
        node_ranks[node] = ptc_placement_rank(placement, trades ? home : node);
    }
    node_ranks[home] = 0;
    free(placement->node_ranks);
    placement->node_ranks = node_ranks;
}

static bool uses_engine(void) {
    return ptc_settings_use_engine(&ptc_job.settings.runtime);
}

static ptc_status attach_runtime(ptc_error *error) {
    ptc_settings settings = ptc_job.settings.runtime;
    int processes;
    MPI_Comm_size(MPI_COMM_WORLD, &processes);
    if (processes >= ptc_job.embedding->machine->node_count) {
        PTC_TRY(ptc_placement_create(MPI_COMM_WORLD, ptc_job.embedding, ptc_job.settings.placement,
                                     ptc_job.settings.tuning.seed, &ptc_job.placement, error));
        give_vertex_0_to_rank_0(&ptc_job.placement);
        settings.node_ranks = ptc_job.placement.node_ranks;
    }
    if (uses_engine()) {
        settings.figures = ptc_job.settings.tuning.figures;
        settings.described = ptc_live_program();
    } else {
        PTC_TRY(ptc_figures_check_without_engine(&ptc_job.settings.tuning.figures,
                                                 ptc_job.embedding->machine, error));
    }
    return ptc_runtime_attach(MPI_COMM_WORLD, ptc_job.embedding, &settings, &ptc_job.runtime,
                              error);
}

/* A simulated rank has one thread, and no call that could be let through. */
static bool has_relay_thread(void) {
    return !PTC_IS_SIMULATED &&
           (ptc_job.settings.progress_thread || ptc_job.settings.allow_unsupported);
}

/* This is needed before MPI starts, and so before the default clock has been chosen. */
static bool may_look_ahead(void) {
    const ptc_run_settings *settings = &ptc_job.settings;
    return !PTC_IS_SIMULATED && settings->runtime.compute > 0 &&
           (settings->choices.clock_given
                ? settings->runtime.clock == PTC_CLOCK_VIRTUAL
                : ptc_launcher_local_size() > sysconf(_SC_NPROCESSORS_ONLN));
}

/* Looking ahead only saves time, so it must not break a program whose error handler throws. */
static bool wants_threads(void) {
    return has_relay_thread() || (may_look_ahead() && !PTC_MPI_LOCKS_AROUND_HANDLERS);
}

static ptc_status check_thread_support(int level, ptc_error *error) {
    if (has_relay_thread() && level < MPI_THREAD_MULTIPLE) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "%s needs MPI_THREAD_MULTIPLE, which this MPI library lacks; leave it out",
                        ptc_job.settings.progress_thread ? "--progress thread"
                                                         : "--allow-unsupported");
    }
    return PTC_OK;
}

static ptc_status check_files(ptc_error *error) {
    PTC_TRY(ptc_job.settings.stats_path
                ? ptc_file_check_writable(ptc_job.settings.stats_path, error)
                : PTC_OK);
    return ptc_run_settings_fit_guest(&ptc_job.settings, error);
}

/* Process 0 reads the files that the settings name, in the folder where the command was given. */
static ptc_status read_embedding(ptc_status status, ptc_error *error) {
    const char *start = getenv(PTC_START_FOLDER_VARIABLE);
    const bool is_first = process_rank() == 0;
    const int programs_folder = is_first && start ? open(".", O_PATH | O_CLOEXEC) : -1;
    const bool moved = programs_folder >= 0 && chdir(start) == 0;
    status = status == PTC_OK && is_first ? check_files(error) : status;
    status = ptc_agree(MPI_COMM_WORLD, status, error);
    if (status == PTC_OK) {
        const int32_t ranks =
            ptc_job.settings.ranks ? (int32_t)ptc_job.settings.ranks : PTC_ALL_VERTICES;
        status = ptc_embedding_share(MPI_COMM_WORLD, &ptc_job.settings.request,
                                     uses_engine() ? ranks : 0, &ptc_job.embedding, error);
    }
    if (moved && fchdir(programs_folder) != 0) {
        ptc_job_stop("cannot return to the program's folder: %s", strerror(errno));
    }
    if (programs_folder >= 0) {
        close(programs_folder);
    }
    return status;
}

static void choose_clock(void) {
    ptc_run_settings *settings = &ptc_job.settings;
    if (PTC_IS_SIMULATED) {
        settings->runtime.clock = PTC_CLOCK_SIMULATED;
    } else if (!settings->choices.clock_given && ptc_host_oversubscribed(MPI_COMM_WORLD)) {
        settings->runtime.clock = PTC_CLOCK_VIRTUAL;
        if (process_rank() == 0 && !settings->quiet) {
            ptc_warn("ptcube", PTC_DEFAULT_CLOCK_NOTE);
        }
    }
}

/* `status` is what reading the settings came to. */
static ptc_status build_machine(ptc_status status, int native_level, ptc_error *error) {
    PTC_TRY(ptc_agree(MPI_COMM_WORLD, status, error));
    status = PTC_IS_SIMULATED ? PTC_OK : ptc_run_settings_compare(MPI_COMM_WORLD, error);
    PTC_TRY(ptc_agree(MPI_COMM_WORLD, status, error));
    choose_clock();
    status = check_thread_support(native_level, error);
    PTC_TRY(read_embedding(status, error));
    ptc_job.ranks =
        ptc_job.settings.ranks ? (int)ptc_job.settings.ranks : ptc_job.embedding->guest->node_count;
    return attach_runtime(error);
}

/* The program's exit handlers, its buffered output and its profiler are not for this process. */
static _Noreturn void leave(int exit_status) {
    PMPI_Finalize();
    ptc_backend_exit(exit_status);
}

void ptc_job_conclude(ptc_program_time time) {
    PTC_USE_C_LOCALE;
    ptc_error error;
    ptc_status status = ptc_run_record_conclude(time, &error);
    if (status != PTC_OK) {
        ptc_warn("ptcube", "%s", error.message);
    }
    ptc_backend_finish(status == PTC_OK);
    ptc_comms_stop();
    ptc_runtime *runtime = ptc_job.runtime;
    ptc_job.runtime = NULL;
    ptc_runtime_destroy(runtime);
    ptc_placement_release(&ptc_job.placement);
    ptc_embedding_unshare(MPI_COMM_WORLD, ptc_job.embedding);
}

static void stop_machine(ptc_program_time time) {
    ptc_job_check(ptc_relay(ptc_job.runtime));
    ptc_job_conclude(time);
}

/* MPI_Finalize first deletes the attributes of MPI_COMM_SELF, the oldest last. This is the oldest,
 * so the program's own callbacks still have the machine. */
static int finalize(MPI_Comm self, int key, void *value, void *state) {
    (void)self, (void)key, (void)value, (void)state;
    /* Most MPIs delete their world's attributes next, and the program's are on this one. */
    if (PTC_MPI_DELETES_WORLD_ATTRIBUTES) {
        MPI_Comm_set_errhandler(ptc_job.world, MPI_ERRORS_RETURN);
        MPI_Comm_free(&(MPI_Comm){ptc_job.world});
    }
    ptc_relay_thread_stop();
    ptc_lookahead_stop();
    ptc_program_time time = ptc_program_time_stop();
    ptc_job.running = false;
    stop_machine(time);
    ptc_mpi_requests_release();
    MPI_Comm_free(&ptc_job.private);
    return MPI_SUCCESS;
}

static void prepare_program(void) {
    int key, known, *max_tag;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &max_tag, &known);
    ptc_job.max_tag = *max_tag;
    MPI_Comm_set_name(ptc_job.world, "MPI_COMM_WORLD");
    MPI_Comm_dup(MPI_COMM_SELF, &ptc_job.private);
    MPI_Comm_set_errhandler(ptc_job.private, MPI_ERRORS_RETURN);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finalize, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
    ptc_comms_start();
    ptc_comm_group(&ptc_world); /* native algorithms are planned here, before the time starts */
    ptc_rank_identity_adopt();
    /* At any level, programs read clocks from all their threads, and that may ask the engine. */
    const bool shares_clock = ptc_job.settings.runtime.clock == PTC_CLOCK_VIRTUAL;
    ptc_job.threaded =
        has_relay_thread() || ptc_job.thread_level == MPI_THREAD_MULTIPLE || shares_clock;
}

/* Returns only on the ranks that run the program. */
static void take_part(int native_level) {
    ptc_vertex vertex = ptc_runtime_vertex(ptc_job.runtime);
    bool runs_program = vertex != PTC_NONE && vertex < ptc_job.ranks;
    MPI_Comm_split(MPI_COMM_WORLD, runs_program ? 0 : MPI_UNDEFINED, vertex, &ptc_job.world);
    int spare = has_relay_thread() && ptc_job.settings.progress_thread
                    ? ptc_relay_thread_find_spare(runs_program)
                    : -1;
    if (runs_program) {
        prepare_program();
    }
    ptc_backend_start();
    if (!runs_program) {
        stop_machine((ptc_program_time){0});
        leave(PTC_EXIT_DONE);
    }
    ptc_node_adopt(ptc_job.embedding->node_of[vertex]);
    ptc_job.running = true;
    if (ptc_job_is_live() && may_look_ahead() && native_level == MPI_THREAD_MULTIPLE) {
        ptc_lookahead_start();
    }
    ptc_program_time_start();
    if (has_relay_thread()) {
        ptc_relay_thread_start(spare);
    }
}

static bool was_spawned(void) {
    MPI_Comm parent;
    MPI_Comm_get_parent(&parent);
    return parent != MPI_COMM_NULL;
}

/* MPI may give more than the program asked for, as Open MPI 5 does under OMPI_MPI_THREAD_LEVEL.
 * Only what was asked for ptcube's own threads is kept from the program. */
static int level_for_program(int required, int native_level) {
    const bool was_raised = wants_threads() && !PTC_MPI_THREAD_LEVEL_IS_FORCED;
    return was_raised && required < native_level ? required : native_level;
}

/* The machine stays off, so every call is MPI's own. */
static int start_recorded(int *argc, char ***argv, int required, int *provided) {
    const int code = MPI_Init_thread(argc, argv, required, provided);
    if (code == MPI_SUCCESS && !was_spawned()) {
        const int32_t per_node = ptc_recorder_per_node();
        ptc_node_adopt(process_rank() / per_node);
        ptc_recorder_start(*provided, per_node);
    }
    return code;
}

int ptc_MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    int started;
    MPI_Initialized(&started);
    if (started || !ptc_backend_prepare()) { /* MPI itself complains of a second start */
        return MPI_Init_thread(argc, argv, required, provided);
    }
    if (ptc_recorder_is_wanted()) {
        return start_recorded(argc, argv, required, provided);
    }
    PTC_USE_C_LOCALE;
    ptc_error error;
    ptc_status status = ptc_run_settings_read(&ptc_job.settings, &error);
    int native_level;
    int code = MPI_Init_thread(argc, argv, wants_threads() ? MPI_THREAD_MULTIPLE : required,
                               &native_level);
    if (code != MPI_SUCCESS) {
        return code;
    }
    *provided = ptc_job.thread_level = level_for_program(required, native_level);
    if (was_spawned()) {
        return MPI_SUCCESS;
    }
    status = build_machine(status, native_level, &error);
    if (status != PTC_OK) {
        if (process_rank() == 0) {
            ptc_warn("ptcube", "%s", error.message);
        }
        leave(ptc_exit_status(status));
    }
    take_part(native_level);
    return MPI_SUCCESS;
}

int ptc_MPI_Init(int *argc, char ***argv) {
    int provided;
    return ptc_MPI_Init_thread(argc, argv, ptc_default_thread_level(), &provided);
}

int ptc_MPI_Query_thread(int *provided) {
    *provided = ptc_job.thread_level;
    return MPI_SUCCESS;
}
