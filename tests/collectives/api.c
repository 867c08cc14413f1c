/* The public calls, as a program uses them. */
#include "../runtime/fixture.h"

#include <math.h>
#include <ptcube/collectives.h>
#include <stdlib.h>
#include <string.h>

enum { MEMBERS = 10 };

static ptc_runtime *runtime;
static ptc_group *group;
static int member;

static void begin(void) {
    runtime = start_runtime((ptc_embedding_request){.machine = "torus:10", .guest = "hp:3"},
                            (ptc_settings){.timeout_s = 120});
    group = ptc_runtime_group(runtime);
    member = ptc_group_member(group);
    REQUIRE(ptc_group_size(group) == MEMBERS);
}

static void reductions(void) {
    begin();
    int one = member + 1, result = -1;
    REQUIRE_OK(ptc_barrier(group, NULL));
    REQUIRE_OK(ptc_reduce(group, &one, member == 7 ? &result : NULL, 1, MPI_INT, MPI_SUM, 7, NULL));
    REQUIRE_OK(ptc_bcast(group, &result, 1, MPI_INT, 7, NULL));
    CU_ASSERT_EQUAL(result, 55);
    CU_ASSERT_STRING_EQUAL(ptc_group_last_algorithm(group), "binomial");
    REQUIRE_OK(ptc_scan(group, &one, &result, 1, MPI_INT, MPI_SUM, NULL));
    CU_ASSERT_EQUAL(result, one * (one + 1) / 2);
    REQUIRE_OK(ptc_exscan(group, &one, member ? &result : NULL, 1, MPI_INT, MPI_MAX, NULL));
    CU_ASSERT_EQUAL(result, member ? member : 1);
    struct {
        double value;
        int index;
    } least[2] = {{abs(member - 4), member}, {-member, member}};
    REQUIRE_OK(ptc_allreduce(group, MPI_IN_PLACE, least, 2, MPI_DOUBLE_INT, MPI_MINLOC, NULL));
    CU_ASSERT(least[0].value == 0 && least[0].index == 4 && least[1].index == 9);
    REQUIRE_OK(ptc_allreduce(group, NULL, NULL, 0, MPI_INT, MPI_SUM, NULL));
    int row[MEMBERS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, pair[2] = {0};
    REQUIRE_OK(ptc_reduce_scatter_block(group, row, &result, 1, MPI_INT, MPI_SUM, NULL));
    CU_ASSERT_EQUAL(result, MEMBERS * member);
    const int64_t counts[MEMBERS] = {2, 0, 2, 0, 2, 0, 2, 0, 2, 0};
    REQUIRE_OK(ptc_reduce_scatter(group, row, pair, counts, MPI_INT, MPI_SUM, NULL));
    CU_ASSERT_EQUAL(pair[1], member % 2 ? 0 : MEMBERS * (member + 1));
    end_runtime(runtime);
}

static void movements(void) {
    begin();
    const int64_t ones[MEMBERS] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    const int64_t backward[MEMBERS] = {9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
    int row[MEMBERS] = {0}, column[MEMBERS], got = -1;
    REQUIRE_OK(ptc_gather(group, &member, 1, MPI_INT, row, 1, MPI_INT, 3, NULL));
    REQUIRE_OK(ptc_scatterv(group, row, ones, backward, MPI_INT, &got, 1, MPI_INT, 3, NULL));
    CU_ASSERT_EQUAL(got, 9 - member);
    REQUIRE_OK(ptc_gatherv(group, &got, 1, MPI_INT, row, ones, backward, MPI_INT, 8, NULL));
    REQUIRE_OK(ptc_scatter(group, row, 1, MPI_INT, &got, 1, MPI_INT, 8, NULL));
    CU_ASSERT_EQUAL(got, member);
    REQUIRE_OK(ptc_allgather(group, &member, 1, MPI_INT, row, 1, MPI_INT, NULL));
    REQUIRE_OK(ptc_alltoall(group, row, 1, MPI_INT, column, 1, MPI_INT, NULL));
    CU_ASSERT(row[6] == 6 && column[2] == member);
    REQUIRE_OK(ptc_allgatherv(group, &member, 1, MPI_INT, row, ones, backward, MPI_INT, NULL));
    REQUIRE_OK(
        ptc_alltoallv(group, row, ones, backward, MPI_INT, column, ones, backward, MPI_INT, NULL));
    CU_ASSERT(row[6] == 3 && column[2] == member);
    end_runtime(runtime);
}

static void sums_have_the_same_bits_everywhere(void) {
    enum { COUNT = 1001 };
    begin();
    const char *const algorithms[] = {"recursive-doubling", "halving-doubling"};
    for (size_t choice = 0; choice < PTC_LENGTH(algorithms); choice++) {
        double sums[COUNT], first[COUNT];
        for (int i = 0; i < COUNT; i++) {
            sums[i] = sin(i + member) * pow(10, (i * member) % 23);
        }
        REQUIRE_OK(ptc_group_set_algorithm(group, "allreduce", algorithms[choice]));
        REQUIRE_OK(ptc_allreduce(group, MPI_IN_PLACE, sums, COUNT, MPI_DOUBLE, MPI_SUM, NULL));
        CU_ASSERT_STRING_EQUAL(ptc_group_last_algorithm(group), algorithms[choice]);
        memcpy(first, sums, sizeof sums);
        REQUIRE_OK(ptc_bcast(group, first, COUNT, MPI_DOUBLE, 0, NULL));
        CU_ASSERT(memcmp((char *)first, (char *)sums, sizeof sums) == 0);
    }
    end_runtime(runtime);
}

static void calls_overlap_and_outlive_their_types(void) {
    enum { CALLS = 24, COUNT = 3000 };
    begin();
    static int vectors[CALLS][2 * COUNT];
    ptc_request *requests[CALLS + 1];
    ptc_vertex evens[] = {8, 6, 4, 2, 0}, odds[] = {1, 3, 5, 7, 9};
    ptc_group *half;
    REQUIRE_OK(ptc_group_create(runtime, member % 2 ? odds : evens, 5, 1, &half));
    double keys[] = {member % 4 == 0 ? (double)NAN : -member, member};
    REQUIRE_OK(ptc_sort(half, keys, 2, MPI_DOUBLE, &requests[CALLS]));
    ptc_group_destroy(half);
    for (int call = 0; call < CALLS; call++) {
        for (int i = 0; i < 2 * COUNT; i++) {
            vectors[call][i] = 100 * call + member;
        }
        MPI_Datatype alternate;
        MPI_Type_vector(COUNT - call / 2, 1, 2, MPI_INT, &alternate);
        MPI_Type_commit(&alternate);
        REQUIRE_OK(
            ptc_bcast(group, vectors[call], 1, alternate, call / 2 % MEMBERS, &requests[call]));
        MPI_Type_free(&alternate);
    }
    for (int call = CALLS; call >= 0; call--) {
        REQUIRE_OK(ptc_wait(runtime, &requests[call], NULL));
    }
    for (int call = 0; call < CALLS; call++) {
        CU_ASSERT_EQUAL(vectors[call][2000], 100 * call + call / 2 % MEMBERS);
        CU_ASSERT_EQUAL(vectors[call][2001], 100 * call + member);
    }
    CU_ASSERT(member != 8 || (keys[0] == -6 && keys[1] == -2));
    CU_ASSERT(member != 0 || (isnan(keys[0]) && isnan(keys[1])));
    CU_ASSERT(member != 5 || (keys[0] == -1 && keys[1] == 1));
    end_runtime(runtime);
}

/* Schedules and bindings are kept, so each call differs from the one before in one thing. */
static void repeated_calls_see_every_change(void) {
    begin();
    int sums[2][2], operands[2] = {member, 1};
    for (int call = 0; call < 64; call++) {
        int choice = call / 2 ^ call / 4; /* a Gray code, each value twice */
        int *sum = sums[choice & 1], count = 1 + (choice >> 1 & 1), root = choice >> 2 & 1;
        const char *algorithm = choice & 16 ? "halving-gather" : "binomial";
        operands[0]++;
        sum[0] = sum[1] = -1;
        REQUIRE_OK(ptc_group_set_algorithm(group, "reduce", algorithm));
        REQUIRE_OK(ptc_reduce(group, operands, sum, count, MPI_INT, choice & 8 ? MPI_MAX : MPI_SUM,
                              root, NULL));
        CU_ASSERT_STRING_EQUAL(ptc_group_last_algorithm(group), algorithm);
        CU_ASSERT_EQUAL(sum[0], member != root ? -1 : choice & 8 ? call + 10 : 10 * call + 55);
        CU_ASSERT_EQUAL(sum[1], member != root || count == 1 ? -1 : choice & 8 ? 1 : MEMBERS);
    }
    end_runtime(runtime);
}

/* Up to 64 bytes, the commonest reductions do not go through MPI's arithmetic. */
static void short_reductions_agree_with_mpi(void) {
    enum { MOST = 17 };
    const MPI_Datatype types[] = {MPI_DOUBLE, MPI_INT, MPI_LONG, MPI_INT32_T, MPI_INT64_T};
    const MPI_Op ops[] = {MPI_SUM, MPI_MAX, MPI_MIN};
    begin();
    for (size_t i = 0; i < PTC_LENGTH(types) * PTC_LENGTH(ops); i++) {
        MPI_Datatype type = types[i % PTC_LENGTH(types)];
        MPI_Op op = ops[i % PTC_LENGTH(ops)];
        double reals[MOST];
        int64_t integers[MOST]; /* read as 32 bits too, they have both signs */
        for (int item = 0; item < MOST; item++) {
            integers[item] = (member * 7 + item) % MEMBERS - 4;
            reals[item] = (double)integers[item] / 4;
        }
        const void *own = type == MPI_DOUBLE ? (void *)reals : integers;
        for (int count = 1; count <= MOST; count = count == 1 ? 8 : count + 9) {
            int64_t ours[MOST] = {0}, theirs[MOST] = {0};
            REQUIRE_OK(ptc_allreduce(group, own, ours, count, type, op, NULL));
            REQUIRE_OK(ptc_drain(runtime));
            MPI_Allreduce(own, theirs, count, type, op, MPI_COMM_WORLD);
            CU_ASSERT(memcmp(ours, theirs, sizeof ours) == 0);
        }
    }
    end_runtime(runtime);
}

static void refuses(ptc_status status, const char *words) {
    CU_ASSERT_EQUAL(status, PTC_ERR_INPUT);
    CU_ASSERT_PTR_NOT_NULL(strstr(ptc_runtime_error(runtime), words));
}

static void bad_calls_are_refused(void) {
    begin();
    int row[2 * MEMBERS] = {0}, other[2 * MEMBERS];
    ptc_group *none;
    refuses(ptc_bcast(group, row, 1, MPI_INT, MEMBERS, NULL), "root 10 is out of range");
    refuses(ptc_bcast(group, row, -1, MPI_INT, 0, NULL), "negative");
    refuses(ptc_bcast(group, NULL, 1, MPI_INT, 0, NULL), "NULL");
    refuses(ptc_bcast(group, MPI_IN_PLACE, 1, MPI_INT, 0, NULL), "MPI_IN_PLACE");
    refuses(ptc_allreduce(group, row, other, 1, MPI_INT, MPI_OP_NULL, NULL), "MPI_OP_NULL");
    refuses(ptc_allgather(group, row, 1, MPI_INT, other, 2, MPI_INT, NULL),
            "4 bytes but expects 8");
    refuses(ptc_allgatherv(group, row, 1, MPI_INT, other, NULL, NULL, MPI_INT, NULL), "counts");
    refuses(ptc_sort(group, row, 1, MPI_SHORT, NULL), "32- or 64-bit");
    refuses(ptc_group_set_algorithm(group, "sort", "bubble"), "bitonic, quicksort");
    refuses(ptc_group_create(runtime, (ptc_vertex[]){member, member}, 2, 0, &none), "twice");
    refuses(ptc_group_create(runtime, (ptc_vertex[]){member ^ 1}, 1, 0, &none), "holds none");
    refuses(ptc_group_create(runtime, (ptc_vertex[]){MEMBERS}, 1, 0, &none), "no vertex 10");
    CU_ASSERT_EQUAL(ptc_barrier(NULL, NULL), PTC_ERR_INPUT);

    /* Only the member that is wrong can know, and the others finish. */
    CU_ASSERT_EQUAL(ptc_bcast(group, row, member == 2 ? 1 : 2, MPI_INT, 0, NULL),
                    member == 2 ? PTC_ERR_TRUNCATED : PTC_OK);
    REQUIRE_OK(ptc_barrier(group, NULL));
    end_runtime(runtime);
}

/* Member 9 is a leaf of the tree, so the others finish the broadcast that it refuses. */
static void a_refused_call_leaves_the_next_in_step(void) {
    begin();
    int value = member == 0 ? 1 : 0;
    CU_ASSERT_EQUAL(ptc_bcast(group, member == 9 ? NULL : &value, 1, MPI_INT, 0, NULL),
                    member == 9 ? PTC_ERR_INPUT : PTC_OK);
    value = member == 0 ? 2 : 0;
    REQUIRE_OK(ptc_bcast(group, &value, 1, MPI_INT, 0, NULL));
    CU_ASSERT_EQUAL(value, 2);
    end_runtime(runtime);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
static void keep_right(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)left, (void)right, (void)count, (void)type;
}

static void native_algorithms_run_where_they_apply(void) {
    begin();
    int one = member + 1, result = 0;
    ptc_group_set_native(group, true);
    REQUIRE_OK(ptc_allreduce(group, &one, &result, 1, MPI_INT, MPI_SUM, NULL));
    CU_ASSERT_EQUAL(result, 55);
    const char *name = ptc_group_last_algorithm(group);
    CU_ASSERT(strcmp(name, "flooding") == 0 || strcmp(name, "shortest-path-tree") == 0);
    ptc_group_set_native(group, false);
    REQUIRE_OK(ptc_allreduce(group, &one, &result, 1, MPI_INT, MPI_SUM, NULL));
    CU_ASSERT_STRING_EQUAL(ptc_group_last_algorithm(group), "recursive-doubling");

    ptc_group_set_native(group, true);
    MPI_Op op;
    MPI_Op_create(keep_right, false, &op);
    REQUIRE_OK(ptc_allreduce(group, &one, &result, 1, MPI_INT, op, NULL));
    CU_ASSERT_EQUAL(result, MEMBERS);
    CU_ASSERT_STRING_EQUAL(ptc_group_last_algorithm(group), "recursive-doubling");
    REQUIRE_OK(ptc_group_set_algorithm(group, "allreduce", "disjoint-trees"));
    refuses(ptc_allreduce(group, &one, &result, 1, MPI_INT, op, NULL), "non-commutative");
    MPI_Op_free(&op);

    ptc_group *pair;
    REQUIRE_OK(ptc_group_create(runtime, (ptc_vertex[]){member & ~1, member | 1}, 2, 0, &pair));
    ptc_group_set_native(pair, true);
    REQUIRE_OK(ptc_barrier(pair, NULL));
    CU_ASSERT_STRING_EQUAL(ptc_group_last_algorithm(pair), "dimension-exchange");
    REQUIRE_OK(ptc_group_set_algorithm(pair, "barrier", "flooding"));
    refuses(ptc_barrier(pair, NULL), "all the guest's vertices");
    ptc_group_destroy(pair);
    end_runtime(runtime);
}

int main(int argc, char **argv) {
    const test_case cases[] = {TEST_CASE(reductions),
                               TEST_CASE(movements),
                               TEST_CASE(sums_have_the_same_bits_everywhere),
                               TEST_CASE(calls_overlap_and_outlive_their_types),
                               TEST_CASE(repeated_calls_see_every_change),
                               TEST_CASE(short_reductions_agree_with_mpi),
                               TEST_CASE(bad_calls_are_refused),
                               TEST_CASE(native_algorithms_run_where_they_apply),
                               TEST_CASE(a_refused_call_leaves_the_next_in_step)};
    return run_mpi_suite(argc, argv, cases, PTC_LENGTH(cases));
}
