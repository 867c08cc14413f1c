/* Applying an MPI op to packed bytes. */
#ifndef PTC_COMBINER_H
#define PTC_COMBINER_H

#include "datatype.h"
#include "schedule/schedule.h"

typedef void ptc_arithmetic(const char *from, char *to, int64_t bytes);
enum { PTC_FEW_BYTES = 64 };

/* Starts as all zeros, and keeps its memory from one call to the next. */
typedef struct ptc_combiner {
    MPI_Op op;
    MPI_Datatype type;
    ptc_type_layout layout;
    ptc_arithmetic *of_few; /* for up to PTC_FEW_BYTES of the commonest types and ops, or NULL */
    ptc_store operands[2];  /* laid out as the type says, where that is not packed */
} ptc_combiner;

ptc_status ptc_combiner_bind(ptc_combiner *combiner, ptc_runtime *runtime, MPI_Op op,
                             MPI_Datatype type);
/* to = from op to */
ptc_status ptc_combiner_apply(ptc_combiner *combiner, ptc_runtime *runtime, const char *from,
                              char *to, int64_t bytes);
void ptc_combiner_release(ptc_combiner *combiner);

#endif
