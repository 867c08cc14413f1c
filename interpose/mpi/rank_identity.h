/* The launcher numbers its processes, and the program numbers its ranks. These differ wherever a
 * node only relays or the embedding moves a vertex. */
#ifndef PTC_RANK_IDENTITY_H
#define PTC_RANK_IDENTITY_H

/* Collective over the program's world. Rewrites the launcher's variables to describe that world,
 * and arranges that a process which crashes, aborts or fails says which rank it was. */
void ptc_rank_identity_adopt(void);

/* How many processes mpirun has started on this host, or 0 if it does not say. */
long ptc_launcher_local_size(void);

#endif
