/* LLVM's and Intel's OpenMP runtimes report to a tool through OMPT. The numbers and signatures are
 * those of the OpenMP specification, since GCC comes without omp-tools.h. A runtime cannot see into
 * a simulated program. */
#include "hooks/team.h"

#include <stdlib.h>

enum { PARALLEL_BEGIN = 3, PARALLEL_END, TASK_CREATE, TASK_SCHEDULE, IMPLICIT_TASK, WAIT = 16 };
enum { MUTEX_RELEASED = 17, MUTEX_ACQUIRE = 26, MUTEX_ACQUIRED };
enum { SCOPE_BEGIN = 1, INITIAL_TASK = 1, TASKWAIT = 5, TASKGROUP = 6, CRITICAL = 5, ORDERED = 7 };
/* What this tool keeps with a task. */
enum { IS_EXPLICIT = 1, WAS_RUNNING = 2 };

typedef union tool_data {
    uint64_t value;
    void *pointer;
} tool_data;

/* The runtime also serves code from GCC, whose own hooks have counted the region already. */
static bool is_counted_already(void) {
    return ptc_this_thread.region_code;
}

static void begin_region(tool_data *task, const void *frame, tool_data *region) {
    (void)task, (void)frame;
    region->pointer = ptc_team_fork();
}

static void end_region(tool_data *region) {
    if (region->pointer || !is_counted_already()) {
        ptc_team_join(region->pointer);
    }
}

/* A part ends where its last barrier begins, unless the team is of one thread and has none. */
static void mark_part(int end, tool_data *region, tool_data *task, unsigned size, unsigned member,
                      int flags) {
    (void)task, (void)size;
    if (!(flags & INITIAL_TASK) && end == SCOPE_BEGIN && region->pointer) {
        ptc_this_thread.region_code = NULL;
        ptc_team_begin_part(region->pointer);
    } else if (!(flags & INITIAL_TASK) && end != SCOPE_BEGIN && member == 0 &&
               !ptc_this_thread.is_in_openmp) {
        ptc_team_end_part();
    }
}

/* The last barrier ends without its region. */
static void mark_wait(int kind, int end, const tool_data *region) {
    const bool is_barrier = kind != TASKWAIT && kind != TASKGROUP;
    if (is_counted_already()) {
        return;
    }
    if (end == SCOPE_BEGIN) {
        is_barrier ? ptc_team_begin_barrier() : ptc_team_pause(false);
    } else if (region) {
        is_barrier ? ptc_team_end_barrier() : ptc_team_resume();
    }
}

static void create_task(tool_data *parent, const void *frame, tool_data *task, int flags,
                        int has_dependences) {
    (void)parent, (void)frame, (void)flags;
    if (has_dependences && ptc_computation_counts) {
        ptc_is_omitted[PTC_OMITS_DEPENDENCES] = true;
    }
    task->value = IS_EXPLICIT | WAS_RUNNING;
}

static void switch_tasks(tool_data *earlier, int status, tool_data *next) {
    (void)status;
    if (!next || is_counted_already()) {
        return;
    }
    earlier->value &= IS_EXPLICIT;
    earlier->value |= !ptc_this_thread.is_in_openmp ? WAS_RUNNING : 0;
    ptc_team_pause(false);
    ptc_this_thread.place.is_in_task = next->value & IS_EXPLICIT;
    if (next->value & WAS_RUNNING) {
        ptc_team_resume();
    }
}

static bool is_section(int kind) {
    return (kind == CRITICAL || kind == ORDERED) && !is_counted_already();
}

static void await_section(int kind) {
    if (is_section(kind)) {
        ptc_team_pause_at_lock();
    }
}

static void enter_section(int kind, uint64_t lock) {
    if (is_section(kind)) {
        ptc_team_hold(lock);
        ptc_team_resume();
    }
}

static void leave_section(int kind, uint64_t lock) {
    if (is_section(kind)) {
        ptc_team_pause_at_lock();
        ptc_team_release(lock);
        ptc_team_resume();
    }
}

typedef void any_function(void);

static int start(any_function *(*look_up)(const char *name)) {
    int (*listen)(int, any_function *) = (int (*)(int, any_function *))look_up("ompt_set_callback");
    listen(PARALLEL_BEGIN, (any_function *)begin_region);
    listen(PARALLEL_END, (any_function *)end_region);
    listen(IMPLICIT_TASK, (any_function *)mark_part);
    listen(WAIT, (any_function *)mark_wait);
    listen(TASK_CREATE, (any_function *)create_task);
    listen(TASK_SCHEDULE, (any_function *)switch_tasks);
    listen(MUTEX_ACQUIRE, (any_function *)await_section);
    listen(MUTEX_ACQUIRED, (any_function *)enter_section);
    listen(MUTEX_RELEASED, (any_function *)leave_section);
    return true;
}

static void finish(void) {
}

/* The runtime takes one tool, and one that the user names comes first. */
HOOK(void *, ompt_start_tool, (void)) {
    static struct {
        any_function *start, *finish;
        tool_data data;
    } tool = {(any_function *)start, finish, {0}};
    (void)hooked_ompt_start_tool;
    return getenv("OMP_TOOL_LIBRARIES") ? NULL : &tool;
}
