/* GCC's OpenMP runtime has no interface for tools, so these stand in for the functions that the
 * compiler calls. The libgomp manual describes them under "The libgomp ABI". */
#include "team.h"

#include "platform_types.h"

typedef void body(void *);

typedef struct region {
    body *function;
    void *data;
    ptc_team *team;
    const void *outer_code;
} region;

static const void *code_of(body *function) {
    return __extension__(const void *) function;
}

static void run_part(void *given) {
    const region *whole = given;
    ptc_this_thread.region_code = code_of(whole->function);
    ptc_team_begin_part(whole->team);
    whole->function(whole->data);
    ptc_team_end_part();
}

#define REGION_HOOK(type, name, ...)                                                               \
    HOOK(type, name, (body * function, void *data, PTC_PARAMETERS(__VA_ARGS__))) {                 \
        region whole = {function, data, ptc_team_fork(), ptc_this_thread.region_code};             \
        NEXT_FOR(name, code_of(function))(run_part, &whole, PTC_ARGUMENTS(__VA_ARGS__));           \
        ptc_this_thread.region_code = whole.outer_code;                                            \
        ptc_team_join(whole.team);                                                                 \
    }
#define LOOP unsigned, long, long, long
REGION_HOOK(void, GOMP_parallel, unsigned, unsigned)
REGION_HOOK(void, GOMP_parallel_sections, unsigned, unsigned, unsigned)
REGION_HOOK(void, GOMP_parallel_loop_static, LOOP, long, unsigned)
REGION_HOOK(void, GOMP_parallel_loop_dynamic, LOOP, long, unsigned)
REGION_HOOK(void, GOMP_parallel_loop_guided, LOOP, long, unsigned)
REGION_HOOK(void, GOMP_parallel_loop_nonmonotonic_dynamic, LOOP, long, unsigned)
REGION_HOOK(void, GOMP_parallel_loop_nonmonotonic_guided, LOOP, long, unsigned)
REGION_HOOK(void, GOMP_parallel_loop_runtime, LOOP, unsigned)
REGION_HOOK(void, GOMP_parallel_loop_nonmonotonic_runtime, LOOP, unsigned)
REGION_HOOK(void, GOMP_parallel_loop_maybe_nonmonotonic_runtime, LOOP, unsigned)

#define BARRIER_HOOK(type, name)                                                                   \
    HOOK(type, name, (void)) {                                                                     \
        ptc_team_begin_barrier();                                                                  \
        NEXT_FOR(name, PTC_OPENMP_CALLER)();                                                       \
        ptc_team_end_barrier();                                                                    \
    }
BARRIER_HOOK(void, GOMP_barrier)
BARRIER_HOOK(void, GOMP_loop_end)
BARRIER_HOOK(void, GOMP_sections_end)

#define WAIT_HOOK(type, name, parameters, ...)                                                     \
    HOOK(type, name, parameters) {                                                                 \
        ptc_team_pause(false);                                                                     \
        NEXT_FOR(name, PTC_OPENMP_CALLER)(__VA_ARGS__);                                            \
        ptc_team_resume();                                                                         \
    }
WAIT_HOOK(void, GOMP_taskwait, (void), )
WAIT_HOOK(void, GOMP_taskgroup_end, (void), )

#define STATIC_CHUNK_HOOK(type, name)                                                              \
    HOOK(type, name, (void *first, void *end)) {                                                   \
        ptc_team_pause(false);                                                                     \
        const type more = NEXT_FOR(name, PTC_OPENMP_CALLER)(first, end);                           \
        ptc_team_resume();                                                                         \
        return more;                                                                               \
    }
STATIC_CHUNK_HOOK(bool, GOMP_loop_ordered_static_next)
STATIC_CHUNK_HOOK(bool, GOMP_loop_ull_ordered_static_next)

PTC_LOCK_HOOK(void, GOMP_critical_name_start, ptc_team_hold)
PTC_LOCK_HOOK(void, GOMP_critical_name_end, ptc_team_release)

static void *unnamed_lock, *ordered_lock;

/* Simulated ranks would share the runtime's lock of the sections that have no name. */
#define UNNAMED_HOOK(type, name, count, named)                                                     \
    HOOK(type, name, (void)) {                                                                     \
        PTC_AT_LOCK(count, &unnamed_lock,                                                          \
                    PTC_IS_SIMULATED ? NEXT(named)(&unnamed_lock)                                  \
                                     : NEXT_FOR(name, PTC_OPENMP_CALLER)());                       \
    }
UNNAMED_HOOK(void, GOMP_critical_start, ptc_team_hold, GOMP_critical_name_start)
UNNAMED_HOOK(void, GOMP_critical_end, ptc_team_release, GOMP_critical_name_end)

#define ORDERED_HOOK(type, name, count)                                                            \
    HOOK(type, name, (void)) {                                                                     \
        PTC_AT_LOCK(count, &ordered_lock, NEXT_FOR(name, PTC_OPENMP_CALLER)());                    \
    }
ORDERED_HOOK(void, GOMP_ordered_start, ptc_team_hold)
ORDERED_HOOK(void, GOMP_ordered_end, ptc_team_release)

#define SECTION_HOOK(type, name) PTC_NEXT_PIECE(type, name, PTC_OPENMP_CALLER, (void), )
#define CHUNK_HOOK(type, name)                                                                     \
    PTC_NEXT_PIECE(type, name, PTC_OPENMP_CALLER, (void *first, void *end), first, end)
SECTION_HOOK(unsigned, GOMP_sections_next)
CHUNK_HOOK(bool, GOMP_loop_dynamic_next)
CHUNK_HOOK(bool, GOMP_loop_guided_next)
CHUNK_HOOK(bool, GOMP_loop_runtime_next)
CHUNK_HOOK(bool, GOMP_loop_nonmonotonic_dynamic_next)
CHUNK_HOOK(bool, GOMP_loop_nonmonotonic_guided_next)
CHUNK_HOOK(bool, GOMP_loop_nonmonotonic_runtime_next)
CHUNK_HOOK(bool, GOMP_loop_maybe_nonmonotonic_runtime_next)
CHUNK_HOOK(bool, GOMP_loop_ull_dynamic_next)
CHUNK_HOOK(bool, GOMP_loop_ull_guided_next)
CHUNK_HOOK(bool, GOMP_loop_ull_runtime_next)
CHUNK_HOOK(bool, GOMP_loop_ull_nonmonotonic_dynamic_next)
CHUNK_HOOK(bool, GOMP_loop_ull_nonmonotonic_guided_next)
CHUNK_HOOK(bool, GOMP_loop_ull_nonmonotonic_runtime_next)
CHUNK_HOOK(bool, GOMP_loop_ull_maybe_nonmonotonic_runtime_next)
CHUNK_HOOK(bool, GOMP_loop_ordered_dynamic_next)
CHUNK_HOOK(bool, GOMP_loop_ordered_guided_next)
CHUNK_HOOK(bool, GOMP_loop_ordered_runtime_next)
CHUNK_HOOK(bool, GOMP_loop_ull_ordered_dynamic_next)
CHUNK_HOOK(bool, GOMP_loop_ull_ordered_guided_next)
CHUNK_HOOK(bool, GOMP_loop_ull_ordered_runtime_next)

/* The runtime owns the layout of a task's data, so each task's body gets a stand-in of its own. */
#define FOUR(f, n) f(n##0) f(n##1) f(n##2) f(n##3)
#define SIXTEEN(f, n) FOUR(f, n##0) FOUR(f, n##1) FOUR(f, n##2) FOUR(f, n##3)
#define SIXTY_FOUR(f, n) SIXTEEN(f, n##0) SIXTEEN(f, n##1) SIXTEEN(f, n##2) SIXTEEN(f, n##3)
#define EACH_STAND_IN(f) SIXTY_FOUR(f, 0) SIXTY_FOUR(f, 1) SIXTY_FOUR(f, 2) SIXTY_FOUR(f, 3)
#define AS_CONSTANT(n) TASK_##n,
enum { EACH_STAND_IN(AS_CONSTANT) STAND_INS };

static body *_Atomic task_bodies[STAND_INS];

__attribute__((noinline)) static void run_task(void *data, int index) {
    ptc_team_place *place = &ptc_this_thread.place;
    const bool was_running = !ptc_this_thread.is_in_openmp, was_in_task = place->is_in_task;
    ptc_team_pause(false);
    place->is_in_task = true;
    ptc_team_resume();
    task_bodies[index](data);
    ptc_team_pause(true);
    place->is_in_task = was_in_task;
    if (was_running) {
        ptc_team_resume();
    }
}

#define AS_FUNCTION(n)                                                                             \
    static void task_##n(void *data) {                                                             \
        run_task(data, TASK_##n);                                                                  \
    }
EACH_STAND_IN(AS_FUNCTION)

static body *stand_in_for(body *function) {
#define AS_ITEM(n) task_##n,
    static body *const stand_ins[] = {EACH_STAND_IN(AS_ITEM)};
    for (int i = 0; i < STAND_INS; i++) {
        body *held = task_bodies[i];
        if (held == function ||
            (!held && (atomic_compare_exchange_strong(&task_bodies[i], &held, function) ||
                       held == function))) {
            return stand_ins[i];
        }
    }
    ptc_is_omitted[PTC_OMITS_TASK_KINDS] = true;
    return function;
}

#define START_TASKS(name, function, ...)                                                           \
    body *counted = stand_in_for(function);                                                        \
    ptc_team_pause(false);                                                                         \
    NEXT_FOR(name, code_of(function))(counted, __VA_ARGS__);                                       \
    ptc_team_resume()

HOOK(void, GOMP_task,
     (body * function, void *data, void *copy, long bytes, long alignment, bool may_defer,
      unsigned flags, void **dependences, int priority, void *detach)) {
    enum { HAS_DEPENDENCES = 8 };
    if (flags & HAS_DEPENDENCES && ptc_computation_counts) {
        ptc_is_omitted[PTC_OMITS_DEPENDENCES] = true;
    }
    START_TASKS(GOMP_task, function, data, copy, bytes, alignment, may_defer, flags, dependences,
                priority, detach);
}

#define TASK_HOOK(type, name, ...)                                                                 \
    HOOK(type, name, (body * function, PTC_PARAMETERS(__VA_ARGS__))) {                             \
        START_TASKS(name, function, PTC_ARGUMENTS(__VA_ARGS__));                                   \
    }
#define TASK_LOOP(index)                                                                           \
    void *, void *, long, long, unsigned, unsigned long, int, index, index, index
TASK_HOOK(void, GOMP_taskloop, TASK_LOOP(long))
TASK_HOOK(void, GOMP_taskloop_ull, TASK_LOOP(unsigned long long))
