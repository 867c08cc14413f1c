/* The native collectives on real ranks, with relays, dead nodes and surplus ranks among them. */
#include "native/native.h"
#include "emulator.h"
#include "suite.h"

#include <stdlib.h>
#include <string.h>

typedef struct rig {
    ptc_embedding *embedding;
    ptc_runtime *runtime;
    ptc_native *native;
    ptc_vertex vertex, root;
} rig;

static rig start(ptc_embedding_request request, ptc_vertex root) {
    /* These figures give the shortest segments, so that the rings of buffers go round. */
    const ptc_settings settings = {.mode = PTC_MODE_NATIVE,
                                   .figures = {.latency_us = 1, .bandwidth_bytes_us = 1}};
    rig on = {.root = root};
    REQUIRE(ptc_embedding_share(MPI_COMM_WORLD, &request, &on.embedding, NULL) == PTC_OK);
    REQUIRE(ptc_runtime_attach(MPI_COMM_WORLD, on.embedding, &settings, &on.runtime, NULL) ==
            PTC_OK);
    REQUIRE(ptc_native_create(MPI_COMM_WORLD, on.runtime, root, &on.native, NULL) == PTC_OK);
    ptc_node node = ptc_runtime_node(on.runtime);
    on.vertex = node == PTC_NONE ? PTC_NONE : on.embedding->occupant[node];
    return on;
}

static void end(rig *on) {
    ptc_native_destroy(on->native);
    REQUIRE(ptc_runtime_destroy(on->runtime) == PTC_OK);
    ptc_embedding_unshare(MPI_COMM_WORLD, on->embedding);
}

static int64_t operand(ptc_vertex vertex, int64_t index) {
    return (index + 1) * ((int64_t)1 << vertex);
}

static bool has_result(const rig *on, ptc_operation operation) {
    return on->vertex != PTC_NONE && (operation != PTC_REDUCE || on->vertex == on->root);
}

static void check_call(const rig *on, ptc_call call, bool in_place) {
    int64_t count = call.recv.count;
    int64_t *input = calloc(2 * (size_t)count + 1, sizeof *input);
    REQUIRE(input);
    int64_t *output = input + count;
    bool gets = has_result(on, call.operation);
    bool is_bcast = call.operation == PTC_BCAST;
    in_place = is_bcast ? on->vertex == on->root : in_place && gets;
    for (int64_t i = 0; i < count && on->vertex != PTC_NONE; i++) {
        (in_place ? output : input)[i] = operand(on->vertex, i);
    }
    call.send.base = in_place ? MPI_IN_PLACE : on->vertex == PTC_NONE ? NULL : input;
    call.recv.base = gets ? output : NULL;
    REQUIRE(ptc_native_run(on->native, &call) == PTC_OK);
    int64_t wrong = 0;
    for (int64_t i = 0; i < count && gets; i++) {
        int64_t sum = operand(on->embedding->guest->node_count, i) - operand(0, i);
        wrong += output[i] != (is_bcast ? operand(on->root, i) : sum);
    }
    CU_ASSERT_EQUAL(wrong, 0);
    free(input);
}

static void check_operation(const rig *on, ptc_operation operation) {
    static const char *const names[] = {"shortest-path-tree", "disjoint-trees"};
    static const int64_t counts[] = {0, 1, 3, 2049, 8193, 70001};
    for (size_t name = 0; name < PTC_LENGTH(names); name++) {
        for (size_t i = 0; i < PTC_LENGTH(counts); i++) {
            ptc_call call = {.operation = operation,
                             .recv = {.count = counts[i], .type = MPI_INT64_T},
                             .op = MPI_SUM,
                             .algorithm = ptc_native_find(operation, names[name])};
            REQUIRE(call.algorithm);
            check_call(on, call, false);
            check_call(on, call, true);
        }
    }
}

static void results_are_right_on_every_kind_of_machine(void) {
    static const struct {
        ptc_embedding_request request;
        ptc_vertex root;
    } machines[] = {{{.machine = "hp:3", .guest = "hp:3"}, 7},
                    {{.machine = "torus:3x3", .guest = "cube:2"}, 1},
                    {{.machine = "torus:3x3", .guest = "cube:2", .failures = "0,4-5"}, 3},
                    {{.machine = "mesh:3x3", .guest = "cube:2", .failures = "1,3"}, 0},
                    {{.machine = "xcube:1,2", .guest = "cube:2"}, 2},
                    {{.machine = "cube:0", .guest = "cube:0"}, 0}};
    for (size_t i = 0; i < PTC_LENGTH(machines); i++) {
        rig on = start(machines[i].request, machines[i].root);
        check_operation(&on, PTC_BCAST);
        check_operation(&on, PTC_REDUCE);
        end(&on);
        on = start(machines[i].request, PTC_NONE);
        check_operation(&on, PTC_ALLREDUCE);
        end(&on);
    }
}

static void a_long_broadcast_spreads_evenly_over_the_links(void) {
    enum { COUNT = 30000 };
    rig on = start((ptc_embedding_request){.machine = "hp:3", .guest = "hp:3"}, 0);
    ptc_call call = {.operation = PTC_BCAST, .recv = {.count = COUNT, .type = MPI_INT64_T}};
    check_call(&on, call, false);
    for (int32_t link = 0; link < ptc_runtime_link_count(on.runtime); link++) {
        ptc_node far_end;
        int64_t messages, bytes;
        ptc_runtime_link_traffic(on.runtime, link, &far_end, &messages, &bytes);
        CU_ASSERT_EQUAL(bytes, far_end == on.embedding->placement[0] ? 0 : COUNT * 8 / 3);
    }
    end(&on);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
static void keep_right(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)left, (void)right, (void)count, (void)type;
}

static void a_non_commutative_op_is_refused_by_every_rank(void) {
    rig on = start((ptc_embedding_request){.machine = "mesh:5", .guest = "cube:2"}, 0);
    int64_t values[2] = {0};
    ptc_call call = {.operation = PTC_REDUCE,
                     .send.base = &values[0],
                     .recv = {.base = &values[1], .count = 1, .type = MPI_INT64_T}};
    MPI_Op_create(keep_right, false, &call.op);
    CU_ASSERT_EQUAL(ptc_native_run(on.native, &call), PTC_ERR_INPUT);
    CU_ASSERT(strstr(ptc_runtime_error(on.runtime), "non-commutative") != NULL);
    MPI_Op_free(&call.op);
    end(&on);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(results_are_right_on_every_kind_of_machine),
                                      TEST_CASE(a_long_broadcast_spreads_evenly_over_the_links),
                                      TEST_CASE(a_non_commutative_op_is_refused_by_every_rank)};
    return run_mpi_suite(argc, argv, cases, PTC_LENGTH(cases));
}
