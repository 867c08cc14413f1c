#include "actions.h"

#include "failure.h"

/* By SimGrid's number for a datatype, on a 64-bit host. 0 is unknown. */
static const uint8_t datatype_bytes[] = {8, 4,  1,  2, 8,  4,  1,  8,  1, 1, 2, 4,  8,  8,  16,
                                         4, 1,  1,  2, 4,  8,  1,  2,  4, 8, 8, 16, 32, 8,  8,
                                         8, 16, 16, 8, 8,  8,  16, 16, 4, 4, 8, 16, 8,  16, 16,
                                         4, 2,  4,  8, 16, 32, 0,  0,  0, 0, 0, 0,  1,  0,  8};

int ptc_simgrid_datatype(int64_t item_bytes) {
    static const int preferred[] = {6, 3, 1, 0, 14};
    for (size_t i = 0; i < PTC_LENGTH(preferred); i++) {
        if (datatype_bytes[preferred[i]] == item_bytes) {
            return preferred[i];
        }
    }
    return PTC_NONE;
}

static void require(ptc_simgrid_fields *fields, bool condition, const char *fault) {
    if (!condition && !fields->fault) {
        fields->fault = fault;
    }
}

void ptc_simgrid_expect(ptc_simgrid_fields *fields, int32_t least, int32_t most) {
    require(fields, fields->count >= least, "too few numbers follow the action");
    require(fields, fields->count <= most, "too many numbers follow the action");
}

int64_t ptc_simgrid_integer(ptc_simgrid_fields *fields, int32_t index, int64_t least, int64_t most,
                            const char *fault) {
    const double value = index < fields->count ? fields->values[index] : 0;
    require(fields, ptc_is_whole_within(value, least, most), fault);
    return fields->fault ? 0 : (int64_t)value;
}

static int64_t item_bytes_at(ptc_simgrid_fields *fields, int32_t index) {
    static const char unknown[] =
        "the trace does not give the size of this datatype; record the program with ptcube record";
    if (index >= fields->count) {
        return fields->default_item_bytes;
    }
    const int64_t bytes = datatype_bytes[ptc_simgrid_integer(
        fields, index, 0, (int64_t)PTC_LENGTH(datatype_bytes) - 1, unknown)];
    require(fields, bytes > 0, unknown);
    return bytes;
}

int64_t ptc_simgrid_bytes(ptc_simgrid_fields *fields, int32_t count_index, int32_t type_index) {
    const int64_t count = ptc_simgrid_integer(fields, count_index, 0, PTC_MAX_MESSAGE_BYTES,
                                              "a count must be a whole number, up to 16 TiB");
    return count > 0 ? count * item_bytes_at(fields, type_index) : 0;
}

static int32_t root_at(ptc_simgrid_fields *fields, int32_t index) {
    return (int32_t)ptc_simgrid_integer(fields, index, 0, fields->ranks - 1,
                                        "the root is not a rank of the trace");
}

static const int64_t *blocks_at(ptc_simgrid_fields *fields, int32_t first, int32_t type_index,
                                int64_t *blocks) {
    for (int32_t i = 0; i < fields->ranks; i++) {
        blocks[i] = ptc_simgrid_bytes(fields, first + i, type_index);
    }
    return blocks;
}

/* COUNT FLOPS [ROOT] TYPE */
static void read_reduction(ptc_simgrid_fields *fields, ptc_collective_call *call) {
    const bool has_root = call->operation == PTC_REDUCE;
    ptc_simgrid_expect(fields, 2, 3 + has_root);
    call->root = has_root ? root_at(fields, 2) : 0;
    call->bytes = ptc_simgrid_bytes(fields, 0, 2 + has_root);
    call->item_bytes = call->bytes > 0 ? item_bytes_at(fields, 2 + has_root) : 0;
}

/* SEND_COUNT RECEIVE_COUNT [ROOT] SEND_TYPE RECEIVE_TYPE. The tracer leaves out a receive count of
 * 0, and always gives both types. */
static void read_equal_blocks(ptc_simgrid_fields *fields, ptc_collective_call *call) {
    const bool has_root = call->operation == PTC_GATHER || call->operation == PTC_SCATTER;
    ptc_simgrid_expect(fields, 2, 4 + has_root);
    const int32_t counts = fields->count == 3 + has_root ? 1 : 2;
    call->root = has_root ? root_at(fields, counts) : 0;
    call->bytes = call->operation == PTC_SCATTER && counts == 2
                      ? ptc_simgrid_bytes(fields, 1, counts + has_root + 1)
                      : ptc_simgrid_bytes(fields, 0, counts + has_root);
}

static void read_varying(ptc_simgrid_fields *fields, int32_t rank, int64_t *blocks,
                         ptc_collective_call *call) {
    const int32_t n = call->block_count = fields->ranks;
    if (call->operation == PTC_ALLTOALL) { /* TOTAL COUNTS TOTAL COUNTS TYPE TYPE */
        ptc_simgrid_expect(fields, 2 * n + 2, 2 * n + 4);
        call->send_blocks = blocks_at(fields, 1, 2 * n + 2, blocks);
        call->receive_blocks = blocks_at(fields, n + 2, 2 * n + 3, blocks + n);
    } else if (call->operation == PTC_ALLGATHER) { /* COUNT COUNTS TYPE TYPE */
        ptc_simgrid_expect(fields, n + 1, n + 3);
        call->receive_blocks = blocks_at(fields, 1, fields->count == n + 2 ? n + 1 : n + 2, blocks);
        call->own_bytes = blocks[rank];
    } else { /* COUNT COUNTS ROOT TYPE TYPE, or for a scatter COUNTS COUNT ROOT TYPE TYPE */
        const bool gathers = call->operation == PTC_GATHER;
        ptc_simgrid_expect(fields, n + 1, n + 4);
        call->root = root_at(fields, n + 1);
        if (rank == call->root) {
            *(gathers ? &call->receive_blocks : &call->send_blocks) =
                blocks_at(fields, gathers, n + 2 + gathers, blocks);
        }
        call->own_bytes = rank == call->root
                              ? blocks[rank]
                              : ptc_simgrid_bytes(fields, gathers ? 0 : n, n + 3 - gathers);
    }
}

/* COUNTS FLOPS TYPE. For MPI_Reduce_scatter_block the tracer writes a 0 for each item of a block,
 * and the type. Where that looks like the first form, it is read as such, as SimGrid does. */
static void read_reduce_scatter(ptc_simgrid_fields *fields, int64_t *blocks,
                                ptc_collective_call *call, int32_t *flops_index) {
    int32_t zeros = 0;
    while (zeros < fields->count - 1 && fields->values[zeros] == 0) {
        zeros++;
    }
    const int32_t n = fields->ranks;
    if (zeros == fields->count - 1 && zeros != n + 1) {
        call->item_bytes = item_bytes_at(fields, zeros);
        call->bytes = zeros * call->item_bytes;
        return;
    }
    ptc_simgrid_expect(fields, n + 1, n + 2);
    call->varying = true;
    call->block_count = n;
    call->item_bytes = item_bytes_at(fields, n + 1);
    call->send_blocks = blocks_at(fields, 0, n + 1, blocks);
    *flops_index = n;
}

bool ptc_simgrid_read_collective(ptc_word name, ptc_simgrid_fields *fields, int32_t rank,
                                 int64_t *blocks, ptc_collective_call *call, int32_t *flops_index) {
    static const char *const names[] = {"barrier",   "bcast",         "reduce",  "allreduce",
                                        "scan",      "exscan",        "gather",  "scatter",
                                        "allgather", "reducescatter", "alltoall"};
    const bool varies = name.length > 0 && (name.text[name.length - 1] | ' ') == 'v';
    name.length -= varies;
    size_t row = 0;
    while (row < PTC_LENGTH(names) && !ptc_word_is(name, names[row])) {
        row++;
    }
    if (row == PTC_LENGTH(names) || (varies && (row < PTC_GATHER || row == PTC_REDUCE_SCATTER))) {
        return false;
    }
    *call = (ptc_collective_call){.operation = (ptc_operation)row, .varying = varies};
    *flops_index = PTC_NONE;
    if (row == PTC_BARRIER) {
        ptc_simgrid_expect(fields, 0, 0);
    } else if (row == PTC_BCAST) { /* COUNT ROOT TYPE */
        ptc_simgrid_expect(fields, 1, 3);
        call->root = root_at(fields, 1);
        call->bytes = ptc_simgrid_bytes(fields, 0, 2);
    } else if (row < PTC_GATHER) {
        read_reduction(fields, call);
        *flops_index = 1;
    } else if (row == PTC_REDUCE_SCATTER) {
        read_reduce_scatter(fields, blocks, call, flops_index);
        call->own_bytes = call->varying ? blocks[rank] : 0;
    } else if (varies) {
        read_varying(fields, rank, blocks, call);
    } else {
        read_equal_blocks(fields, call);
    }
    return true;
}
