/* What a run did: gathered from the ranks, saved and summed up. docs/run.md has the format. */
#ifndef PTC_RUN_RECORD_H
#define PTC_RUN_RECORD_H

#include "communicator.h"
#include "exec/collective.h"
#include "program_time.h"

/* Those by which the engine chooses algorithms, and counts the calls. */
ptc_algorithm_rules ptc_run_record_rules(void);
/* On the wall clock, for one member of a collective call that has just started. */
void ptc_run_record_count_collective(const ptc_comm *comm, const ptc_call *call);

/* Collective over all processes, once the machine is idle. Only process 0 can fail. */
ptc_status ptc_run_record_conclude(ptc_program_time time, ptc_error *error);

#endif
