#include "team.h"

#include "describe/layer.h"
#include "failure.h"

#include <pthread.h>

enum { MOST_LOCKS = 64 };

typedef struct serial_work {
    atomic_uintptr_t lock; /* 0 from the first entry that is free */
    _Atomic ptc_ps total_ps;
} serial_work;

/* From one barrier to the next. Times count from its start. */
typedef struct phase {
    _Atomic ptc_ps longest_ps; /* of a member's own work, or of one shared piece */
    _Atomic ptc_ps total_ps;
    atomic_int members;
    serial_work serial[MOST_LOCKS];
} phase;

/* Members read one phase and fill the next while the third is cleared. */
enum { PHASES = 3 };

struct ptc_team {
    phase phases[PHASES];
    ptc_ps start_ps;
    ptc_team_place outer; /* of the thread that started it */
    ptc_team *next_spare;
};

/* Teams are never freed, since a member runs tasks after its part has ended. */
static ptc_team *spare_teams;
static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;

static void clear(phase *old) {
    old->longest_ps = 0;
    old->total_ps = 0;
    old->members = 0;
    for (int i = 0; i < MOST_LOCKS && old->serial[i].lock; i++) {
        old->serial[i].total_ps = 0;
        old->serial[i].lock = 0;
    }
}

static void add_work(const ptc_team_place *place, ptc_ps work_ps) {
    phase *current = &place->team->phases[place->phase];
    ptc_clock_raise(&current->longest_ps, work_ps);
    current->total_ps += work_ps;
}

static ptc_ps end_of_phase(const ptc_team_place *place) {
    phase *ended = &place->team->phases[place->phase];
    ptc_ps span_ps = ended->total_ps / (ended->members > 0 ? ended->members : 1);
    for (int i = 0; i < MOST_LOCKS && ended->serial[i].lock; i++) {
        span_ps = span_ps > ended->serial[i].total_ps ? span_ps : ended->serial[i].total_ps;
    }
    return place->phase_start_ps + (span_ps > ended->longest_ps ? span_ps : ended->longest_ps);
}

void ptc_team_pause_at_lock(void) {
    struct ptc_program_thread *own = &ptc_this_thread;
    own->place.carried_ps += ptc_thread_is_computing() ? ptc_computation_pause() : 0;
    own->is_in_openmp = true;
}

void ptc_team_pause(bool was_shared) {
    struct ptc_program_thread *own = &ptc_this_thread;
    ptc_team_pause_at_lock();
    const ptc_ps piece_ps = own->place.carried_ps;
    own->place.carried_ps = 0;
    if ((was_shared || own->place.is_in_task) && own->place.team && piece_ps > 0) {
        own->now_ps -= piece_ps;
        own->place.shared_ps += piece_ps;
        add_work(&own->place, piece_ps);
    }
}

void ptc_team_resume(void) {
    ptc_this_thread.is_in_openmp = false;
    ptc_hook_resume(ptc_thread_is_computing(), 0);
}

static ptc_ps work_so_far(void) {
    return ptc_this_thread.now_ps + ptc_this_thread.place.shared_ps;
}

/* Past MOST_LOCKS they share entries, which spreads the many locks of an array thinly enough. */
static void add_serial_work(const ptc_team_place *place, uintptr_t lock, ptc_ps work_ps) {
    serial_work *serial = place->team->phases[place->phase].serial;
    for (int i = 0; i < MOST_LOCKS; i++) {
        uintptr_t taken = serial[i].lock;
        if ((!taken && atomic_compare_exchange_strong(&serial[i].lock, &taken, lock)) ||
            taken == lock) {
            serial[i].total_ps += work_ps;
            return;
        }
    }
    serial[lock % (MOST_LOCKS - 3)].total_ps += work_ps; /* a prime, whatever the array's stride */
}

/* The lock's entry, or else a free one. NULL if the thread's outer locks have taken them all. */
static struct ptc_held_lock *entry_for(uintptr_t lock) {
    ptc_team_place *place = &ptc_this_thread.place;
    struct ptc_held_lock *unused = NULL;
    for (size_t i = 0; place->team && i < PTC_LENGTH(place->held); i++) {
        if (place->held[i].depth == 0) {
            unused = &place->held[i];
        } else if (place->held[i].lock == lock) {
            return &place->held[i];
        }
    }
    return unused;
}

void ptc_team_hold(uintptr_t lock) {
    struct ptc_held_lock *held = entry_for(lock);
    if (held && held->depth++ == 0) {
        held->lock = lock;
        held->since_ps = work_so_far();
    }
}

void ptc_team_release(uintptr_t lock) {
    struct ptc_held_lock *held = entry_for(lock);
    if (held && held->depth > 0 && --held->depth == 0) {
        add_serial_work(&ptc_this_thread.place, lock, work_so_far() - held->since_ps);
    }
}

ptc_team *ptc_team_fork(void) {
    if (!ptc_thread_is_computing()) {
        return NULL;
    }
    ptc_team_pause(false);
    pthread_mutex_lock(&spares_lock);
    ptc_team *team = spare_teams ? spare_teams : ptc_describe_allocate(1, sizeof *team);
    spare_teams = team->next_spare;
    pthread_mutex_unlock(&spares_lock);
    for (int i = 0; i < PHASES; i++) {
        clear(&team->phases[i]);
    }
    team->start_ps = ptc_this_thread.now_ps;
    team->outer = ptc_this_thread.place;
    return team;
}

void ptc_team_join(ptc_team *team) {
    if (!team) {
        ptc_team_resume();
        return;
    }
    ptc_this_thread.now_ps = end_of_phase(&ptc_this_thread.place);
    ptc_this_thread.place = team->outer;
    pthread_mutex_lock(&spares_lock);
    team->next_spare = spare_teams;
    spare_teams = team;
    pthread_mutex_unlock(&spares_lock);
    ptc_team_resume();
}

/* A worker has been spinning in the runtime since its last part. */
void ptc_team_begin_part(ptc_team *team) {
    struct ptc_program_thread *own = &ptc_this_thread;
    own->place.team = team;
    if (team) {
        own->place = (ptc_team_place){team, .phase_start_ps = team->start_ps};
        own->now_ps = team->start_ps;
    }
    ptc_team_resume();
}

void ptc_team_begin_barrier(void) {
    const struct ptc_program_thread *own = &ptc_this_thread;
    ptc_team_pause(false);
    if (own->place.team) {
        add_work(&own->place, own->now_ps - own->place.phase_start_ps);
        own->place.team->phases[own->place.phase].members++;
    }
}

void ptc_team_end_part(void) {
    ptc_team_begin_barrier();
}

void ptc_team_end_barrier(void) {
    ptc_team_place *place = &ptc_this_thread.place;
    if (place->team) {
        ptc_this_thread.now_ps = place->phase_start_ps = end_of_phase(place);
        clear(&place->team->phases[(place->phase + 2) % PHASES]);
        place->phase = (place->phase + 1) % PHASES;
        for (size_t i = 0; i < PTC_LENGTH(place->held); i++) {
            place->held[i].since_ps = work_so_far();
        }
    }
    ptc_team_resume();
}
