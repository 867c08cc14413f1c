/* The engine cannot answer a rank while another, which is earlier in virtual time, may yet send
 * something. Left at that, ranks that ask questions would compute one at a time. So each rank has a
 * thread that tells the timekeeper how far its computation has come. This changes no time and no
 * order, since the pieces add up to the whole. */
#ifndef PTC_LOOKAHEAD_H
#define PTC_LOOKAHEAD_H

/* By the thread that started MPI, which must have given it MPI_THREAD_MULTIPLE. */
void ptc_lookahead_start(void);
/* Does nothing if it has not started. */
void ptc_lookahead_stop(void);

#endif
