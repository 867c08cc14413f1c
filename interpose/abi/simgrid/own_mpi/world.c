/* The ranks of the simulation: their start, their end, and how they wait for each other. */
#include "comm.h"

#include <locale.h>
#include <pthread.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/semaphore.h>
#include <stdio.h>

typedef struct rank_state {
    sg_sem_t bell;
    int sleepers;
    bool is_due;
    struct rank_state *next_due;
    MPI_Count unreceived_bytes;
} rank_state;

struct own_world {
    own_context *context;
    rank_state *due, **last_due;
    rank_state ranks[];
};

static struct own_world *world;
static bool initialized, finalized;
static int thread_level;
static pthread_t main_thread;

static struct own_world *create_world(void) {
    struct own_world *made =
        ptc_own_allocate(1, sizeof *made + (size_t)ptc_own.size * sizeof *made->ranks);
    own_members *everyone = ptc_own_members_create(ptc_own.size);
    for (int rank = 0; rank < ptc_own.size; rank++) {
        everyone->ranks[rank] = rank;
    }
    made->context = ptc_own_context_create(everyone, NULL);
    made->last_due = &made->due;
    return made;
}

void ptc_own_world_start(void) {
    if (!*ptc_own.world) {
        *ptc_own.world = create_world();
    }
    world = *ptc_own.world;
    own_members *alone = ptc_own_members_create(1);
    alone->ranks[0] = ptc_own.rank;
    ptc_own_MPI_Comm_set_name(ptc_own_comm_create(MPI_COMM_WORLD, world->context, 0, ptc_own.rank),
                              "MPI_COMM_WORLD");
    ptc_own_MPI_Comm_set_name(
        ptc_own_comm_create(MPI_COMM_SELF, ptc_own_context_create(alone, NULL), 0, 0),
        "MPI_COMM_SELF");
    own_group *empty = ptc_own_create(OWN_GROUP, sizeof *empty, MPI_GROUP_EMPTY, NULL);
    empty->members = ptc_own_members_create(0);
    world->ranks[ptc_own.rank].bell = sg_sem_init(0);
}

/* The ranks take turns on one thread, whose locale they must not leave to each other. */
#define LETTING_OTHERS_RUN(call)                                                                   \
    do {                                                                                           \
        locale_t own_locale = uselocale(LC_GLOBAL_LOCALE);                                         \
        call;                                                                                      \
        uselocale(own_locale);                                                                     \
    } while (0)

void ptc_own_wake(int rank) {
    rank_state *other = &world->ranks[rank];
    if (other->sleepers > 0 && !other->is_due) {
        other->is_due = true;
        other->next_due = NULL;
        *world->last_due = other;
        world->last_due = &other->next_due;
    }
}

/* Other ranks run during each release, and may work through the same list. */
void ptc_own_wake_others(void) {
    while (world && world->due) {
        rank_state *other = world->due;
        world->due = other->next_due;
        world->last_due = world->due ? world->last_due : &world->due;
        int sleepers = other->sleepers;
        other->sleepers = 0;
        other->is_due = false;
        for (; sleepers > 0; sleepers--) {
            LETTING_OTHERS_RUN(sg_sem_release(other->bell));
        }
    }
}

void ptc_own_sleep(void) {
    if (world->due) {
        ptc_own_wake_others();
    } else {
        world->ranks[ptc_own.rank].sleepers++;
        LETTING_OTHERS_RUN(sg_sem_acquire(world->ranks[ptc_own.rank].bell));
    }
}

/* SimGrid's clock moves only when every rank waits, so a rank that kept polling would stop it. It
 * pauses for several polls at once, since each switch of ranks slows the work that follows. */
void ptc_own_yield(void) {
    enum { POLLS_AN_INSTANT = 1000, POLLS_A_PAUSE = 32 };
    static const double POLL_S = 1e-6;
    static double instant_s;
    static int polls;
    ptc_own_wake_others();
    polls = simgrid_get_clock() == instant_s ? polls + 1 : 0;
    instant_s = simgrid_get_clock();
    if (polls < POLLS_AN_INSTANT) {
        LETTING_OTHERS_RUN(sg_actor_yield());
    } else if (polls == POLLS_AN_INSTANT + POLLS_A_PAUSE) {
        LETTING_OTHERS_RUN(sg_actor_sleep_for(POLLS_A_PAUSE * POLL_S));
        polls = POLLS_AN_INSTANT;
        instant_s = simgrid_get_clock();
    }
}

MPI_Count *ptc_own_unreceived(int rank) {
    return &world->ranks[rank].unreceived_bytes;
}

int ptc_own_MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    (void)argc, (void)argv;
    OWN_CHECK(!initialized, MPI_ERR_OTHER);
    initialized = true;
    main_thread = pthread_self();
    *provided = thread_level = ptc_own_thread_level(required);
    return MPI_SUCCESS;
}

int ptc_own_MPI_Init(int *argc, char ***argv) {
    return ptc_own_MPI_Init_thread(argc, argv, MPI_THREAD_SINGLE, &(int){0});
}

OWN_PLAIN(int, MPI_Finalize, void) {
    own_comm *everyone = ptc_own_find(MPI_COMM_WORLD, OWN_COMM);
    if (!initialized || finalized) {
        return ptc_own_raise(&everyone->object, "MPI_Finalize", MPI_ERR_OTHER);
    }
    ptc_own_attributes_delete(ptc_own_find(MPI_COMM_SELF, OWN_COMM));
    ptc_own_attributes_delete(&everyone->object);
    ptc_own_meet_now(everyone, NULL, NULL);
    finalized = true;
    ptc_own_wake_others();
    return MPI_SUCCESS;
}

int ptc_own_MPI_Abort(own_comm *comm, int code) {
    (void)comm;
    ptc_own.abort(code);
    return code;
}

static int answer(int value, int *result) {
    *result = value;
    return MPI_SUCCESS;
}

OWN_PLAIN(int, MPI_Initialized, int *flag) {
    return answer(initialized, flag);
}

OWN_PLAIN(int, MPI_Finalized, int *flag) {
    return answer(finalized, flag);
}

OWN_PLAIN(int, MPI_Is_thread_main, int *flag) {
    return answer(pthread_equal(pthread_self(), main_thread), flag);
}

int ptc_own_MPI_Query_thread(int *level) {
    return answer(thread_level, level);
}

OWN_PLAIN(int, MPI_Get_version, int *version, int *subversion) {
    *version = MPI_VERSION;
    return answer(MPI_SUBVERSION, subversion);
}

OWN_PLAIN(int, MPI_Get_library_version, char *text, int *length) {
    return answer((int)(stpcpy(text, "ptcube " PTC_VERSION ", simulated") - text), length);
}

int ptc_own_MPI_Get_processor_name(char *name, int *length) {
    return answer(snprintf(name, MPI_MAX_PROCESSOR_NAME, "node-%d", ptc_own.rank), length);
}

OWN_PLAIN(int, MPI_Comm_get_parent, MPI_Comm *parent) {
    *parent = MPI_COMM_NULL;
    return MPI_SUCCESS;
}

OWN_PLAIN(double, MPI_Wtick, void) {
    return 1e-9;
}

int ptc_own_MPI_Alloc_mem(MPI_Aint bytes, own_info *info, void *base) {
    (void)info;
    OWN_CHECK(bytes >= 0, MPI_ERR_ARG);
    void *memory = bytes > 0 ? malloc((size_t)bytes) : NULL;
    memcpy(base, &memory, sizeof memory);
    return memory || bytes == 0 ? MPI_SUCCESS : MPI_ERR_NO_MEM;
}

OWN_PLAIN(int, MPI_Free_mem, void *base) {
    free(base);
    return MPI_SUCCESS;
}

OWN_PLAIN(int, MPI_Get_address, const void *location, MPI_Aint *address) {
    *address = (MPI_Aint)location;
    return MPI_SUCCESS;
}

OWN_PLAIN(int, MPI_Address, const void *location, MPI_Aint *address) {
    return PMPI_Get_address(location, address);
}

OWN_PLAIN(MPI_Aint, MPI_Aint_add, MPI_Aint base, MPI_Aint offset) {
    return base + offset;
}

OWN_PLAIN(MPI_Aint, MPI_Aint_diff, MPI_Aint address, MPI_Aint base) {
    return address - base;
}
