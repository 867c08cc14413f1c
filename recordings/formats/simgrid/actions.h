/* The actions of SimGrid's time-independent traces, as smpirun -trace-ti writes them and as
 * smpi_replay.cpp reads them. */
#ifndef PTC_SIMGRID_ACTIONS_H
#define PTC_SIMGRID_ACTIONS_H

#include "files.h"
#include "formats/import.h"
#include "formats/words.h"

/* The numbers after an action's name. A fault sticks, so a series of calls needs one check. */
typedef struct ptc_simgrid_fields {
    double *values;
    int64_t capacity;
    int32_t count;
    int32_t ranks;
    int64_t default_item_bytes;
    const char *fault; /* the first, or NULL */
} ptc_simgrid_fields;

/* A field that is left out is 0, or the default datatype. */
int64_t ptc_simgrid_integer(ptc_simgrid_fields *fields, int32_t index, int64_t least, int64_t most,
                            const char *fault);
int64_t ptc_simgrid_bytes(ptc_simgrid_fields *fields, int32_t count_index, int32_t type_index);
void ptc_simgrid_expect(ptc_simgrid_fields *fields, int32_t least, int32_t most);

/* False if `name` is no collective. `blocks` has room for two for each rank. `*flops_index` is the
 * field with the computation that follows the call, or PTC_NONE. */
bool ptc_simgrid_read_collective(ptc_word name, ptc_simgrid_fields *fields, int32_t rank,
                                 int64_t *blocks, ptc_collective_call *call, int32_t *flops_index);

/* SimGrid's numbers for MPI_BYTE and its like, for items of 1, 2, 4, 8 or 16 bytes; else PTC_NONE.
 */
int ptc_simgrid_datatype(int64_t item_bytes);

#endif
