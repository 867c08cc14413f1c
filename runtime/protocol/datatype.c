#include "known_types.h"
#include "state/packet.h"

#include <limits.h>

/* MPI-4's ordinary queries refuse a type that a large-count constructor made. */
static int combiner_of(MPI_Datatype type) {
    int combiner;
#if MPI_VERSION >= 4
    MPI_Count integers, addresses, counts, types;
    MPI_Type_get_envelope_c(type, &integers, &addresses, &counts, &types, &combiner);
#else
    int integers, addresses, types;
    MPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
#endif
    return combiner;
}

/* Of a copy or a contiguous type. */
static MPI_Datatype inner_type_of(MPI_Datatype type) {
    MPI_Datatype inner;
#if MPI_VERSION >= 4
    MPI_Type_get_contents_c(type, 1, 0, 1, 1, &(int){0}, &(MPI_Aint){0}, &(MPI_Count){0}, &inner);
#else
    MPI_Type_get_contents(type, 1, 0, 1, &(int){0}, &(MPI_Aint){0}, &inner);
#endif
    return inner;
}

/* Size and extent alone cannot tell: an indexed type may fill its extent in another order. So only
 * copies and runs of a gapless predefined type count as dense, and all others are packed. */
static bool is_dense(MPI_Datatype type) {
    int combiner = combiner_of(type);
    if (combiner == MPI_COMBINER_NAMED) {
        MPI_Aint lower, extent;
        int size;
        MPI_Type_get_extent(type, &lower, &extent);
        MPI_Type_size(type, &size);
        return lower == 0 && extent == size;
    }
    if (combiner != MPI_COMBINER_DUP && combiner != MPI_COMBINER_CONTIGUOUS) {
        return false;
    }
    MPI_Datatype inner = inner_type_of(type);
    bool dense = is_dense(inner);
    if (combiner_of(inner) != MPI_COMBINER_NAMED) {
        MPI_Type_free(&inner);
    }
    return dense;
}

static ptc_status describe_new_type(ptc_runtime *runtime, MPI_Datatype type,
                                    ptc_type_layout *layout) {
    if (type == MPI_DATATYPE_NULL) {
        return PTC_FAIL(&runtime->error, PTC_ERR_INPUT, "the datatype is MPI_DATATYPE_NULL");
    }
    MPI_Count size;
    MPI_Aint lower, extent;
    MPI_Type_size_x(type, &size);
    MPI_Type_get_extent(type, &lower, &extent);
    *layout = (ptc_type_layout){.size = size,
                                .extent = extent,
                                .dense = is_dense(type),
                                .predefined = combiner_of(type) == MPI_COMBINER_NAMED};
    /* The handle of a derived type may come to mean another. */
    if (layout->predefined) {
        int64_t slot = runtime->types->seen++ % PTC_KNOWN_TYPES;
        runtime->types->slots[slot].type = type;
        runtime->types->slots[slot].layout = *layout;
    }
    return PTC_OK;
}

ptc_status ptc_type_describe(ptc_runtime *runtime, MPI_Datatype type, ptc_type_layout *layout) {
    const ptc_type_layout *known = ptc_type_known(runtime, type);
    if (known) {
        *layout = *known;
        return PTC_OK;
    }
    return describe_new_type(runtime, type, layout);
}

ptc_status ptc_type_check_buffer(ptc_runtime *runtime, const void *buffer, int64_t count,
                                 MPI_Datatype type, ptc_type_layout *layout) {
    PTC_TRY(ptc_type_describe(runtime, type, layout));
    int64_t bytes;
    if (count < 0 || __builtin_mul_overflow(count, layout->size, &bytes)) {
        return PTC_FAIL(&runtime->error, PTC_ERR_INPUT, "the count %lld is %s", (long long)count,
                        count < 0 ? "negative" : "too large for its datatype");
    }
    if (!buffer && layout->dense && bytes > 0) {
        return PTC_FAIL(&runtime->error, PTC_ERR_INPUT, "the buffer for %lld bytes is NULL",
                        (long long)bytes);
    }
    return PTC_OK;
}

/* MPI_Type_dup would run the type's attribute callbacks. */
ptc_status ptc_type_retain(ptc_runtime *runtime, MPI_Datatype type, MPI_Datatype *copy) {
    ptc_check_mpi(runtime, MPI_Type_contiguous(1, type, copy));
    ptc_check_mpi(runtime, MPI_Type_commit(copy));
    return runtime->fault;
}

/* MPI_Pack takes neither part of an item nor 2 GiB at once, but a message to oneself does. */
static void copy_one_item(ptc_runtime *runtime, char *item, MPI_Datatype type, char *packed,
                          int64_t bytes, bool packing) {
    MPI_Datatype block, whole;
    MPI_Type_contiguous(PTC_MAX_CHUNK_BYTES, MPI_BYTE, &block);
    int counts[] = {(int)(bytes / PTC_MAX_CHUNK_BYTES), (int)(bytes % PTC_MAX_CHUNK_BYTES)};
    MPI_Aint offsets[] = {0, (MPI_Aint)(bytes - counts[1])};
    MPI_Type_create_struct(2, counts, offsets, (MPI_Datatype[]){block, MPI_BYTE}, &whole);
    MPI_Type_commit(&whole);
    ptc_check_mpi(runtime, MPI_Sendrecv(packing ? item : packed, 1, packing ? type : whole,
                                        runtime->rank, PTC_TAG_SELF_COPY, packing ? packed : item,
                                        1, packing ? whole : type, runtime->rank, PTC_TAG_SELF_COPY,
                                        runtime->comm, MPI_STATUS_IGNORE));
    MPI_Type_free(&whole);
    MPI_Type_free(&block);
}

static ptc_status convert(ptc_runtime *runtime, char *items, MPI_Datatype type,
                          const ptc_type_layout *layout, char *packed, int64_t bytes,
                          bool packing) {
    for (int64_t done = 0; done < bytes && runtime->fault == PTC_OK;) {
        char *next = done == 0 ? items : items + done / layout->size * layout->extent;
        int64_t rest = bytes - done;
        int count = (int)((rest < INT_MAX ? rest : INT_MAX) / layout->size);
        int64_t part = count > 0 ? count * layout->size : rest < layout->size ? rest : layout->size;
        int position = 0;
        if (count == 0) {
            copy_one_item(runtime, next, type, packed + done, part, packing);
        } else if (packing) {
            ptc_check_mpi(runtime, MPI_Pack(next, count, type, packed + done, (int)part, &position,
                                            runtime->comm));
        } else {
            ptc_check_mpi(runtime, MPI_Unpack(packed + done, (int)part, &position, next, count,
                                              type, runtime->comm));
        }
        done += part;
    }
    return runtime->fault;
}

ptc_status ptc_type_pack(ptc_runtime *runtime, const void *buffer, int64_t count, MPI_Datatype type,
                         void *packed) {
    ptc_type_layout layout;
    PTC_TRY(ptc_type_describe(runtime, type, &layout));
    return convert(runtime, (char *)buffer, type, &layout, packed, count * layout.size, true);
}

ptc_status ptc_type_unpack(ptc_runtime *runtime, const void *packed, int64_t bytes, void *buffer,
                           MPI_Datatype type) {
    ptc_type_layout layout;
    PTC_TRY(ptc_type_describe(runtime, type, &layout));
    return convert(runtime, buffer, type, &layout, (char *)packed, layout.size ? bytes : 0, false);
}
