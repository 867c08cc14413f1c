#include "binding.h"

#include "emulator.h"
#include "failure.h"

#define REFUSE(runtime, ...) PTC_FAIL(ptc_runtime_error_slot(runtime), PTC_ERR_INPUT, __VA_ARGS__)

static ptc_status bind_bcast(ptc_binding *binding, ptc_runtime *runtime, const ptc_call *call) {
    ptc_problem *problem = &binding->problem;
    PTC_TRY(ptc_staging_describe(&binding->output, runtime, &call->recv, 1, false));
    problem->bytes = binding->output.bytes;
    binding->reads_output = problem->member == problem->root;
    binding->writes_output = !binding->reads_output;
    return PTC_OK;
}

static ptc_status bind_op(ptc_binding *binding, ptc_runtime *runtime, const ptc_call *call) {
    if (call->op == MPI_OP_NULL) {
        return REFUSE(runtime, "the op is MPI_OP_NULL");
    }
    ptc_combiner *combiner = &binding->combiner;
    PTC_TRY(ptc_combiner_bind(combiner, runtime, call->op, call->recv.type));
    int commutative;
    MPI_Op_commutative(call->op, &commutative);
    binding->problem.commutative = commutative;
    binding->problem.item_bytes = combiner->layout.size > 0 ? combiner->layout.size : 1;
    return PTC_OK;
}

static ptc_status bind_reduction(ptc_binding *binding, ptc_runtime *runtime, const ptc_call *call) {
    ptc_problem *problem = &binding->problem;
    PTC_TRY(bind_op(binding, runtime, call));
    bool has_output = call->operation != PTC_REDUCE || problem->member == problem->root;
    problem->in_place = has_output && call->send.base == MPI_IN_PLACE;
    binding->reads_output = problem->in_place;
    binding->writes_output = call->operation != PTC_EXSCAN || problem->member > 0;
    if (problem->in_place || (has_output && binding->writes_output)) {
        PTC_TRY(ptc_staging_describe(&binding->output, runtime, &call->recv, 1, false));
        problem->bytes = binding->output.bytes;
    }
    if (!problem->in_place) {
        ptc_buffer operand = {call->send.base, call->recv.count, call->recv.type, NULL, NULL, NULL};
        PTC_TRY(ptc_staging_describe(&binding->input, runtime, &operand, 1, false));
        problem->bytes = binding->input.bytes;
    }
    return PTC_OK;
}

static ptc_status bind_reduce_scatter(ptc_binding *binding, ptc_runtime *runtime,
                                      const ptc_call *call) {
    ptc_problem *problem = &binding->problem;
    PTC_TRY(bind_op(binding, runtime, call));
    if (call->varying && !call->recv.counts) {
        return REFUSE(runtime, "the array of counts is NULL");
    }
    ptc_buffer operands = {.base =
                               call->send.base == MPI_IN_PLACE ? call->recv.base : call->send.base,
                           .count = call->recv.count,
                           .type = call->recv.type,
                           .counts = call->recv.counts};
    ptc_buffer result = {.base = call->recv.base,
                         .count = call->varying ? operands.counts[problem->member] : operands.count,
                         .type = operands.type};
    PTC_TRY(ptc_staging_describe(&binding->input, runtime, &operands, problem->size, false));
    problem->bytes = binding->input.bytes / problem->size;
    return ptc_staging_describe(&binding->output, runtime, &result, 1, false);
}

static ptc_status describe_blocks(ptc_staging *side, ptc_runtime *runtime, const ptc_buffer *buffer,
                                  const ptc_problem *problem) {
    if (problem->varying && buffer->base != MPI_IN_PLACE &&
        (!buffer->counts || !buffer->displacements)) {
        return REFUSE(runtime, "the array of counts or of displacements is NULL");
    }
    return ptc_staging_describe(side, runtime, buffer, problem->size, false);
}

static int64_t own_block_bytes(const ptc_staging *side, const ptc_problem *problem) {
    return side->starts ? side->starts[problem->member + 1] - side->starts[problem->member]
                        : side->bytes / problem->size;
}

static ptc_status check_own_block(ptc_runtime *runtime, int64_t sent, int64_t expected) {
    if (sent == expected) {
        return PTC_OK;
    }
    return PTC_FAIL(ptc_runtime_error_slot(runtime),
                    sent > expected ? PTC_ERR_TRUNCATED : PTC_ERR_INPUT,
                    "this member sends itself %lld bytes but expects %lld", (long long)sent,
                    (long long)expected);
}

/* Gather, allgather and scatter: one side is a block, and the other may have everyone's. */
static ptc_status bind_one_and_all(ptc_binding *binding, ptc_runtime *runtime,
                                   const ptc_call *call) {
    ptc_problem *problem = &binding->problem;
    bool scatters = call->operation == PTC_SCATTER;
    ptc_staging *one = scatters ? &binding->output : &binding->input;
    ptc_staging *all = scatters ? &binding->input : &binding->output;
    const ptc_buffer *blocks = scatters ? &call->send : &call->recv;
    ptc_buffer block = scatters ? call->recv : call->send;
    bool has_all = call->operation == PTC_ALLGATHER || problem->member == problem->root;
    if (has_all) {
        PTC_TRY(describe_blocks(all, runtime, blocks, problem));
    }
    if (has_all && block.base == MPI_IN_PLACE) {
        PTC_TRY(ptc_buffer_block(runtime, blocks, problem->member, &block));
        problem->in_place = scatters;
    }
    PTC_TRY(ptc_staging_describe(one, runtime, &block, 1, problem->in_place));
    problem->own_bytes = one->bytes;
    if (call->operation == PTC_ALLGATHER) {
        problem->bytes = all->bytes / problem->size;
    } else if (!call->varying) {
        problem->bytes = one->bytes;
    }
    return has_all ? check_own_block(runtime, scatters ? own_block_bytes(all, problem) : one->bytes,
                                     scatters ? one->bytes : own_block_bytes(all, problem))
                   : PTC_OK;
}

static ptc_status bind_alltoall(ptc_binding *binding, ptc_runtime *runtime, const ptc_call *call) {
    ptc_problem *problem = &binding->problem;
    bool in_place = call->send.base == MPI_IN_PLACE;
    PTC_TRY(
        describe_blocks(&binding->input, runtime, in_place ? &call->recv : &call->send, problem));
    PTC_TRY(describe_blocks(&binding->output, runtime, &call->recv, problem));
    binding->input.copied |= in_place;
    if (!call->varying) {
        problem->bytes = own_block_bytes(&binding->output, problem);
    }
    return check_own_block(runtime, own_block_bytes(&binding->input, problem),
                           own_block_bytes(&binding->output, problem));
}

static bool find_key_kind(MPI_Datatype type, ptc_key_kind *kind) {
    const MPI_Datatype types[][5] = {
        [PTC_KEY_SIGNED] = {MPI_INT64_T, MPI_INT32_T, MPI_INT, MPI_LONG, MPI_LONG_LONG},
        [PTC_KEY_UNSIGNED] = {MPI_UINT64_T, MPI_UINT32_T, MPI_UNSIGNED, MPI_UNSIGNED_LONG,
                              MPI_UNSIGNED_LONG_LONG},
        [PTC_KEY_FLOATING] = {MPI_DOUBLE, MPI_FLOAT, MPI_FLOAT, MPI_FLOAT, MPI_FLOAT}};
    for (size_t i = 0; i < PTC_LENGTH(types) * PTC_LENGTH(types[0]); i++) {
        *kind = (ptc_key_kind)(i / PTC_LENGTH(types[0]));
        if (types[*kind][i % PTC_LENGTH(types[0])] == type) {
            return true;
        }
    }
    return false;
}

static ptc_status bind_sort(ptc_binding *binding, ptc_runtime *runtime, const ptc_call *call) {
    ptc_problem *problem = &binding->problem;
    if (!find_key_kind(call->recv.type, &problem->key_kind)) {
        return REFUSE(runtime, "keys must be 32- or 64-bit integers, MPI_FLOAT or MPI_DOUBLE");
    }
    ptc_type_layout layout;
    PTC_TRY(ptc_type_describe(runtime, call->recv.type, &layout));
    PTC_TRY(ptc_staging_describe(&binding->output, runtime, &call->recv, 1, false));
    problem->varying = true;
    problem->item_bytes = layout.size;
    problem->own_bytes = binding->output.bytes;
    return PTC_OK;
}

ptc_status ptc_binding_describe(ptc_binding *binding, ptc_runtime *runtime, const ptc_call *call) {
    ptc_problem *problem = &binding->problem;
    if (call->root < 0 || call->root >= problem->size) {
        return REFUSE(runtime, "the root %d is out of range: the group has members 0 to %d",
                      call->root, problem->size - 1);
    }
    problem->operation = call->operation;
    problem->root = call->root;
    problem->bytes = call->typical_bytes > 0 ? call->typical_bytes : PTC_GUESSED_BLOCK_BYTES;
    problem->item_bytes = 1;
    problem->commutative = true;
    problem->in_place = false;
    problem->varying = call->varying;
    ptc_staging_clear(&binding->input);
    ptc_staging_clear(&binding->output);
    binding->combiner.op = MPI_OP_NULL;
    binding->combiner.layout.predefined = true;
    binding->reads_output = false;
    binding->writes_output = true;
    switch (call->operation) {
    case PTC_BARRIER:
        problem->bytes = 0;
        return PTC_OK;
    case PTC_BCAST:
        return bind_bcast(binding, runtime, call);
    case PTC_REDUCE_SCATTER:
        return bind_reduce_scatter(binding, runtime, call);
    case PTC_GATHER:
    case PTC_SCATTER:
    case PTC_ALLGATHER:
        return bind_one_and_all(binding, runtime, call);
    case PTC_ALLTOALL:
        return bind_alltoall(binding, runtime, call);
    case PTC_SORT:
        return bind_sort(binding, runtime, call);
    default:
        return bind_reduction(binding, runtime, call);
    }
}

static bool is_lasting(const ptc_staging *side) {
    return !side->copied && (side->block_count == 0 || side->blocks[0].predefined);
}

bool ptc_binding_is_lasting(const ptc_binding *binding) {
    MPI_Op op = binding->combiner.op;
    return !binding->problem.varying && is_lasting(&binding->input) &&
           is_lasting(&binding->output) &&
           (op == MPI_OP_NULL || op == MPI_SUM || op == MPI_MAX || op == MPI_MIN);
}

ptc_status ptc_binding_open(ptc_binding *binding, ptc_runtime *runtime, bool types_stay) {
    binding->problem.input_starts = binding->input.starts;
    binding->problem.output_starts = binding->output.starts;
    if (binding->input.copied) {
        PTC_TRY(ptc_staging_open(&binding->input, runtime, true));
    }
    if (binding->output.copied) {
        PTC_TRY(ptc_staging_open(&binding->output, runtime, binding->reads_output));
        PTC_TRY(types_stay ? PTC_OK : ptc_staging_retain_types(&binding->output, runtime));
    }
    ptc_combiner *combiner = &binding->combiner;
    if (!types_stay && !combiner->layout.predefined) {
        PTC_TRY(ptc_type_retain(runtime, combiner->type, &combiner->type));
        binding->owns_type = true;
    }
    return PTC_OK;
}

ptc_status ptc_binding_close(ptc_binding *binding, ptc_runtime *runtime, ptc_status status) {
    if (binding->owns_type) {
        MPI_Type_free(&binding->combiner.type);
        binding->owns_type = false;
    }
    if (binding->output.copied) {
        ptc_status delivered = ptc_staging_close(&binding->output, runtime,
                                                 status == PTC_OK && binding->writes_output);
        return status != PTC_OK ? status : delivered;
    }
    return status;
}

void ptc_binding_release(ptc_binding *binding) {
    ptc_staging_release(&binding->input);
    ptc_staging_release(&binding->output);
    ptc_combiner_release(&binding->combiner);
}
