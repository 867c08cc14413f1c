#include "relay_thread.h"

#include "bypass.h"
#include "waiting.h"

#include "hosts/host.h"
#include "settings/spare_thread.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { SHORTEST_NAP_NS = 10000, LONGEST_NAP_NS = 1000000, BINDING_WORDS = 128 };

static struct {
    pthread_t thread;
    atomic_bool wanted;
    atomic_bool has_spare;
    atomic_int holds;
    hwloc_topology_t topology; /* from finding the spare until the thread is bound */
} relay;

typedef struct binding_record {
    unsigned long words[BINDING_WORDS];
    bool wants_spare;
} binding_record;

static hwloc_cpuset_t new_cpuset(void) {
    hwloc_cpuset_t set = hwloc_bitmap_alloc();
    if (!set) {
        ptc_job_stop("out of memory");
    }
    return set;
}

static binding_record *gather_bindings(MPI_Comm host, int count, bool wanted) {
    binding_record own = {.wants_spare = wanted};
    hwloc_cpuset_t binding = new_cpuset();
    hwloc_get_cpubind(relay.topology, binding, HWLOC_CPUBIND_THREAD);
    for (unsigned word = 0; word < BINDING_WORDS; word++) {
        own.words[word] = hwloc_bitmap_to_ith_ulong(binding, word);
    }
    hwloc_bitmap_free(binding);
    binding_record *all = ptc_job_allocate(count, sizeof *all);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, host);
    return all;
}

/* The job may use what its ranks and their launcher are bound to. */
static int choose_spare(const binding_record *records, int count, int own) {
    hwloc_cpuset_t allowed = new_cpuset();
    hwloc_get_proc_cpubind(relay.topology, getppid(), allowed, HWLOC_CPUBIND_PROCESS);
    ptc_host_rank *ranks = ptc_job_allocate(count, sizeof *ranks);
    for (int rank = 0; rank < count; rank++) {
        ranks[rank] = (ptc_host_rank){new_cpuset(), records[rank].wants_spare};
        for (unsigned word = 0; word < BINDING_WORDS; word++) {
            hwloc_bitmap_set_ith_ulong(ranks[rank].binding, word, records[rank].words[word]);
        }
        hwloc_bitmap_or(allowed, allowed, ranks[rank].binding);
    }
    int spare = ptc_spare_thread_choose(relay.topology, allowed, ranks, count, own);
    for (int rank = 0; rank < count; rank++) {
        hwloc_bitmap_free(ranks[rank].binding);
    }
    free(ranks);
    hwloc_bitmap_free(allowed);
    return spare;
}

int ptc_relay_thread_find_spare(bool wanted) {
    if (!(relay.topology = ptc_host_topology(false))) {
        ptc_job_stop("hwloc cannot describe this host; run without --progress thread");
    }
    MPI_Comm host;
    int count, own;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &count);
    MPI_Comm_rank(host, &own);
    binding_record *records = gather_bindings(host, count, wanted);
    MPI_Comm_free(&host);
    int spare = choose_spare(records, count, own);
    free(records);
    if (spare < 0) {
        hwloc_topology_destroy(relay.topology);
    }
    return spare;
}

/* Says whether anything moved. A thread of the program that holds the lock relays by itself. */
static bool relay_once(void) {
    if (!(ptc_job.settings.progress_thread || ptc_bypass_under_way()) || !ptc_lock_try()) {
        return false;
    }
    uint64_t events = ptc_progress_events(ptc_job.runtime);
    if (relay.holds == 0) {
        ptc_poll();
    }
    bool moved = ptc_progress_events(ptc_job.runtime) != events;
    ptc_lock_release();
    return moved;
}

/* Without a hardware thread of its own it naps when idle, to leave the core to the program. */
static void *keep_relaying(void *unused) {
    (void)unused;
    for (long nap_ns = SHORTEST_NAP_NS; relay.wanted;) {
        if (relay_once()) {
            nap_ns = SHORTEST_NAP_NS;
        } else if (!relay.has_spare) {
            nanosleep(&(struct timespec){.tv_nsec = nap_ns}, NULL);
            nap_ns = nap_ns < LONGEST_NAP_NS / 2 ? 2 * nap_ns : LONGEST_NAP_NS;
        }
    }
    return NULL;
}

static void bind_to(int spare) {
    hwloc_cpuset_t set = new_cpuset();
    hwloc_bitmap_only(set, (unsigned)spare);
    relay.has_spare = hwloc_set_thread_cpubind(relay.topology, relay.thread, set, 0) == 0;
    ptc_job.tally.bound_threads = relay.has_spare;
    hwloc_bitmap_free(set);
    hwloc_topology_destroy(relay.topology);
}

void ptc_relay_thread_start(int spare) {
    relay.wanted = true;
    ptc_job_start_thread(&relay.thread, keep_relaying);
    if (spare >= 0) {
        bind_to(spare);
    }
}

void ptc_relay_thread_hold(void) {
    relay.holds++;
}

void ptc_relay_thread_release(void) {
    relay.holds--;
}

void ptc_relay_thread_stop(void) {
    if (relay.wanted) {
        relay.wanted = false;
        pthread_join(relay.thread, NULL);
    }
}
