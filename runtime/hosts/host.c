#include "host.h"

#include "platform_types.h"

#include <hwloc.h>

enum { MAX_CORES = 8192, WORD_BITS = 8 * sizeof(unsigned long), WORDS = MAX_CORES / WORD_BITS };

/* The flag is INCLUDE_DISALLOWED, by the name that hwloc 2.0 knows too. */
hwloc_topology_t ptc_host_topology(bool whole_system) {
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0) {
        return NULL;
    }
    hwloc_topology_set_flags(topology, whole_system ? HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM : 0);
    if (hwloc_topology_load(topology) != 0) {
        hwloc_topology_destroy(topology);
        return NULL;
    }
    return topology;
}

/* Marks each core that has a hardware thread in this process's binding. A core is known by its
 * first thread's number, which is the same in every process whatever its cpuset. */
static void mark_allowed_cores(unsigned long cores[WORDS]) {
    hwloc_topology_t topology = ptc_host_topology(false);
    if (!topology) {
        return;
    }
    hwloc_bitmap_t binding = hwloc_bitmap_alloc();
    if (binding && hwloc_get_cpubind(topology, binding, HWLOC_CPUBIND_PROCESS) == 0) {
        hwloc_obj_t thread = NULL;
        while ((thread = hwloc_get_next_obj_inside_cpuset_by_type(topology, binding, HWLOC_OBJ_PU,
                                                                  thread))) {
            hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_CORE, thread);
            int first = hwloc_bitmap_first((core ? core : thread)->complete_cpuset) % MAX_CORES;
            cores[first / WORD_BITS] |= 1UL << (first % WORD_BITS);
        }
    }
    hwloc_bitmap_free(binding);
    hwloc_topology_destroy(topology);
}

static int count_cores(const unsigned long cores[WORDS]) {
    int count = 0;
    for (int word = 0; word < WORDS; word++) {
        count += __builtin_popcountl(cores[word]);
    }
    return count > 0 ? count : 1;
}

int ptc_host_allowed_cores(void) {
    unsigned long cores[WORDS] = {0};
    mark_allowed_cores(cores);
    return count_cores(cores);
}

bool ptc_host_oversubscribed(MPI_Comm comm) {
    if (PTC_IS_SIMULATED) {
        return false;
    }
    MPI_Comm host;
    int ranks;
    unsigned long cores[WORDS] = {0};
    mark_allowed_cores(cores);
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &ranks);
    MPI_Allreduce(MPI_IN_PLACE, cores, WORDS, MPI_UNSIGNED_LONG, MPI_BOR, host);
    MPI_Comm_free(&host);
    int crowded = ranks > count_cores(cores);
    MPI_Allreduce(MPI_IN_PLACE, &crowded, 1, MPI_INT, MPI_LOR, comm);
    return crowded;
}
