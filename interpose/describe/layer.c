#include "layer.h"

#include "live/idle_loop.h"
#include "messages.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

struct ptc_layer ptc_layer;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int32_t awaited_underneath;

/* The polls that have failed since the rank last waited. */
static struct failed_polls {
    bool exist, differ;
    uint64_t key; /* of the latest */
} failed;

static void put_time(ptc_op_kind kind, ptc_ps duration_ps, int32_t site) {
    /* A recording has a computation before every call, so that its takes have the same ops. */
    if (duration_ps > 0 || (kind == PTC_OP_COMPUTE && !ptc_sink_decides())) {
        ptc_layer.sink.put(&(ptc_op){.kind = kind, .site = site, .duration_ps = duration_ps});
    }
}

static void put_time_so_far(int32_t site) {
    put_time(PTC_OP_COMPUTE, ptc_computation_take(), site);
    put_time(PTC_OP_SLEEP, ptc_this_thread.loop.sleep_ps, site);
    ptc_this_thread.loop = (ptc_poll_loop){0};
}

static void take_turn(void) {
    ptc_this_thread.is_hidden = true;
    ptc_computation_pause();
    pthread_mutex_lock(&lock);
}

bool ptc_describe_enter(void) {
    if (!ptc_thread_is_computing() || ptc_this_thread.is_in_call) {
        return false;
    }
    take_turn();
    if (!ptc_computation_counts) { /* another thread has stopped it meanwhile */
        ptc_describe_leave();
        return false;
    }
    put_time_so_far(0);
    return true;
}

void ptc_describe_leave(void) {
    pthread_mutex_unlock(&lock);
    ptc_this_thread.is_hidden = false;
    ptc_computation_resume(0);
}

/* A worker stops its clock before it takes the lock, so one whose clock runs is in no call. */
bool ptc_describe_seize(const struct ptc_program_thread *worker, clockid_t cpu_clock,
                        ptc_ps *duration_ps) {
    if (!worker->cpu_offset_ps || pthread_mutex_trylock(&lock) != 0) {
        return false;
    }
    /* Another thread's next call need not come after this one's work. */
    const bool calls_alone =
        ptc_layer.thread_level <= MPI_THREAD_FUNNELED || ptc_other_threads == 0;
    if (!ptc_computation_counts || !calls_alone ||
        !ptc_computation_publish_for(worker, cpu_clock)) {
        ptc_describe_release();
        return false;
    }
    *duration_ps = ptc_computation_take();
    return true;
}

void ptc_describe_release(void) {
    pthread_mutex_unlock(&lock);
}

ptc_described_call ptc_described_begin(ptc_call_number number) {
    take_turn();
    const ptc_described_call call = {.number = number,
                                     .return_address = ptc_this_thread.return_address,
                                     .is_nested = ptc_this_thread.is_in_call};
    ptc_this_thread.is_in_call = ptc_this_thread.calls_mpi = true;
    return call;
}

void ptc_described_end(const ptc_described_call *call) {
    if (!call->is_underneath) { /* or else an error handler has thrown */
        pthread_mutex_unlock(&lock);
    }
    ptc_this_thread.is_in_call = call->is_nested;
    ptc_this_thread.is_hidden = false;
    if (!call->is_nested) {
        ptc_computation_resume(0);
    }
}

static void note_progress(uint64_t place) {
    static uint64_t steps;
    atomic_store_explicit(&ptc_layer.progress, ++steps * (PTC_CALL_COUNT + 1) + place,
                          memory_order_relaxed);
}

void ptc_go_underneath(ptc_described_call *call) {
    note_progress(call->number + 1);
    call->is_underneath = true;
    ptc_this_thread.is_hidden = !call->shows_callbacks;
    awaited_underneath = ptc_sink_decides() ? call->awaited : 0;
    pthread_mutex_unlock(&lock);
}

int ptc_come_back(ptc_described_call *call, int code) {
    ptc_this_thread.is_hidden = true;
    pthread_mutex_lock(&lock);
    note_progress(0);
    call->is_underneath = false;
    awaited_underneath = 0;
    if (code != MPI_SUCCESS && call->has_ops) {
        ptc_omit(call, ", which failed, but is timed as if it had not.");
    }
    return code;
}

int32_t ptc_describe_awaited(void) {
    return awaited_underneath;
}

static void place(ptc_described_call *call, ptc_op *op) {
    if (!call->has_ops) {
        const bool has_site = ptc_layer.sink.site && call->return_address;
        call->site = has_site ? ptc_layer.sink.site(call->number, call->return_address) : 0;
        put_time_so_far(call->site);
    }
    op->site = call->site;
    op->same_call = call->has_ops;
    call->has_ops = true;
}

void ptc_put(ptc_described_call *call, ptc_op *op) {
    place(call, op);
    ptc_layer.sink.put(op);
    if (op->request == 0 && op->kind != PTC_OP_GROUP && op->kind != PTC_OP_MARK) {
        failed = (struct failed_polls){0};
    }
}

void ptc_note_poll(const ptc_op *sought, bool found) {
    if (sought->kind == PTC_OP_PROBE || sought->requests.count > 0) {
        const uint64_t key = ptc_poll_key(sought);
        const bool differ = failed.differ || (failed.exist && failed.key != key);
        ptc_layer.polls_depend_on_time |= found && (differ || ptc_this_thread.loop.sleep_ps > 0);
        failed = (struct failed_polls){!found, !found && differ, key};
    }
    if (found) {
        ptc_poll_loop_succeeds();
    } else {
        ptc_poll_loop_fails();
    }
}

ptc_outcome ptc_ask(ptc_described_call *call, ptc_op *op) {
    place(call, op);
    op->keeps_numbers = op->kind == PTC_OP_WAIT;
    return ptc_layer.sink.ask(op);
}

ptc_outcome ptc_ask_and_wait(ptc_described_call *call, ptc_op *op) {
    for (;;) {
        op->polls = ptc_calls_may_overlap();
        const ptc_outcome outcome = ptc_ask(call, op);
        if (outcome.found) {
            return outcome;
        }
        ptc_go_underneath(call);
        sched_yield();
        ptc_come_back(call, MPI_SUCCESS);
    }
}

int ptc_omit(const ptc_described_call *call, const char *rest) {
    static bool told[PTC_CALL_COUNT];
    if (ptc_layer.sink.omit && !told[call->number]) {
        char sentence[300];
        snprintf(sentence, sizeof sentence, "The program called %s%s", ptc_call_name(call->number),
                 rest);
        ptc_layer.sink.omit(sentence);
    }
    told[call->number] = true;
    return PTC_HAND_OVER;
}

void ptc_end_without_memory(void) {
    ptc_warn("ptcube", "out of memory");
    MPI_Abort(MPI_COMM_WORLD, PTC_EXIT_FAILED);
    _exit(PTC_EXIT_FAILED);
}

void *ptc_describe_allocate(int64_t count, size_t item_bytes) {
    void *memory = ptc_allocate(count, item_bytes);
    ptc_require_memory(memory);
    return memory;
}

int64_t ptc_bytes_of(MPI_Count count, MPI_Datatype type) {
    MPI_Count size = 0;
    if (count < 0 || (count > 0 && (type == MPI_DATATYPE_NULL || !type ||
                                    MPI_Type_size_x(type, &size) != MPI_SUCCESS))) {
        return PTC_NONE;
    }
    return size == 0 || count <= PTC_MAX_MESSAGE_BYTES / size ? count * size : PTC_NONE;
}
