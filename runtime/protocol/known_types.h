/* The layouts of the predefined types that were seen lately. */
#ifndef PTC_KNOWN_TYPES_H
#define PTC_KNOWN_TYPES_H

#include "datatype.h"
#include "state/core.h"

enum { PTC_KNOWN_TYPES = 4 };

typedef struct ptc_known_types {
    int64_t seen;
    struct {
        MPI_Datatype type;
        ptc_type_layout layout;
    } slots[PTC_KNOWN_TYPES];
} ptc_known_types;

/* NULL if it is none of them. */
static inline const ptc_type_layout *ptc_type_known(const ptc_runtime *runtime, MPI_Datatype type) {
    const ptc_known_types *known = runtime->types;
    for (int slot = 0; slot < PTC_KNOWN_TYPES && slot < known->seen; slot++) {
        if (known->slots[slot].type == type) {
            return &known->slots[slot].layout;
        }
    }
    return NULL;
}

#endif
