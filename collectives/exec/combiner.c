#include "combiner.h"

#include "emulator.h"
#include "failure.h"
#include "wire.h"

#include <stdalign.h>
#include <stddef.h>
#include <string.h>

/* Items with gaps are unpacked this much at a time, which stays in the cache. */
enum { BATCH_BYTES = 1 << 16 };

/* For a few numbers, MPI_Reduce_local's checks would be a twentieth of the whole call. A sum of
 * integers wraps around, as it does there. */
#define OF_FEW(name, type, result)                                                                 \
    static void name(const char *from, char *to, int64_t bytes) {                                  \
        for (int64_t at = 0; at < bytes; at += sizeof(type)) {                                     \
            type left, right;                                                                      \
            memcpy(&left, from + at, sizeof left);                                                 \
            memcpy(&right, to + at, sizeof right);                                                 \
            right = result;                                                                        \
            memcpy(to + at, &right, sizeof right);                                                 \
        }                                                                                          \
    }
#define SUM_MAX_MIN(type, summed_as)                                                               \
    OF_FEW(sum_##type, summed_as, left + right)                                                    \
    OF_FEW(max_##type, type, right > left ? right : left)                                          \
    OF_FEW(min_##type, type, right < left ? right : left)                                          \
    static ptc_arithmetic *for_##type(MPI_Op op) {                                                 \
        return op == MPI_SUM   ? sum_##type                                                        \
               : op == MPI_MAX ? max_##type                                                        \
               : op == MPI_MIN ? min_##type                                                        \
                               : NULL;                                                             \
    }
SUM_MAX_MIN(double, double)
SUM_MAX_MIN(int32_t, uint32_t)
SUM_MAX_MIN(int64_t, uint64_t)

ptc_status ptc_combiner_bind(ptc_combiner *combiner, ptc_runtime *runtime, MPI_Op op,
                             MPI_Datatype type) {
    PTC_TRY(ptc_type_describe(runtime, type, &combiner->layout));
    const bool is_signed =
        type == MPI_INT || type == MPI_LONG || type == MPI_INT32_T || type == MPI_INT64_T;
    const int64_t signed_bytes = is_signed ? combiner->layout.size : 0;
    combiner->op = op;
    combiner->type = type;
    combiner->of_few = type == MPI_DOUBLE                ? for_double(op)
                       : signed_bytes == sizeof(int32_t) ? for_int32_t(op)
                       : signed_bytes == sizeof(int64_t) ? for_int64_t(op)
                                                         : NULL;
    return PTC_OK;
}

static ptc_status reduce(const ptc_combiner *combiner, ptc_runtime *runtime, const void *from,
                         void *to, int64_t count) {
    if (MPI_Reduce_local(from, to, (int)count, combiner->type, combiner->op) != MPI_SUCCESS) {
        return PTC_FAIL(ptc_runtime_error_slot(runtime), PTC_ERR_INPUT,
                        "MPI cannot apply this op to this datatype");
    }
    return PTC_OK;
}

/* Where item 0 must lie for `count` items to fall within the store, aligned as the caller's are. */
static char *lay_out(const ptc_combiner *combiner, ptc_store *store, int64_t count) {
    MPI_Aint lower, extent;
    MPI_Type_get_true_extent(combiner->type, &lower, &extent);
    int64_t skew = lower & (int64_t)(alignof(max_align_t) - 1);
    if (!ptc_store_grow(store, skew + extent + (count - 1) * combiner->layout.extent)) {
        return NULL;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside the store
    return (char *)((uintptr_t)store->data + (uintptr_t)(skew - lower));
}

static ptc_status reduce_unpacked(ptc_combiner *combiner, ptc_runtime *runtime, const char *from,
                                  char *to, int64_t count) {
    char *left = lay_out(combiner, &combiner->operands[0], count);
    char *right = lay_out(combiner, &combiner->operands[1], count);
    if (!left || !right) {
        return PTC_FAIL_MEMORY(ptc_runtime_error_slot(runtime));
    }
    int64_t bytes = count * combiner->layout.size;
    PTC_TRY(ptc_type_unpack(runtime, from, bytes, left, combiner->type));
    PTC_TRY(ptc_type_unpack(runtime, to, bytes, right, combiner->type));
    PTC_TRY(reduce(combiner, runtime, left, right, count));
    return ptc_type_pack(runtime, right, count, combiner->type, to);
}

ptc_status ptc_combiner_apply(ptc_combiner *combiner, ptc_runtime *runtime, const char *from,
                              char *to, int64_t bytes) {
    const ptc_type_layout *layout = &combiner->layout;
    if (layout->dense && bytes <= PTC_MAX_CHUNK_BYTES) {
        return reduce(combiner, runtime, from, to, bytes / layout->size);
    }
    /* Some MPI libraries count a reduction's bytes in an int. */
    int64_t batch = layout->dense        ? PTC_MAX_CHUNK_BYTES / layout->size + 1
                    : layout->extent > 0 ? BATCH_BYTES / layout->extent + 1
                                         : 1;
    for (int64_t left = bytes / layout->size; left > 0; left -= batch) {
        int64_t count = left < batch ? left : batch;
        PTC_TRY(layout->dense ? reduce(combiner, runtime, from, to, count)
                              : reduce_unpacked(combiner, runtime, from, to, count));
        from += count * layout->size;
        to += count * layout->size;
    }
    return PTC_OK;
}

void ptc_combiner_release(ptc_combiner *combiner) {
    ptc_store_release(&combiner->operands[0]);
    ptc_store_release(&combiner->operands[1]);
}
