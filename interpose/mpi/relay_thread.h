/* The thread that relays: always with --progress thread, and otherwise only while the program is
 * inside a call that was let through. */
#ifndef PTC_RELAY_THREAD_H
#define PTC_RELAY_THREAD_H

#include <stdbool.h>

/* Collective over all processes. The hardware thread for this one's relay thread, or -1. */
int ptc_relay_thread_find_spare(bool wanted);

void ptc_relay_thread_start(int spare);
/* Does nothing if there is none. */
void ptc_relay_thread_stop(void);

/* Between these the thread makes no MPI call. The caller of the first has the lock. */
void ptc_relay_thread_hold(void);
void ptc_relay_thread_release(void);

#endif
