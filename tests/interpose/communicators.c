/* Communicators and what hangs on them. It must pass with and without the library. */
#include "suite.h"
#include "world.h"

#include <stdlib.h>
#include <string.h>

static void world_is_consistent(void) {
    char name[MPI_MAX_OBJECT_NAME];
    int length, result, found, *max_tag;
    MPI_Group group;
    MPI_Comm copy;
    MPI_Comm_get_name(WORLD, name, &length);
    CU_ASSERT_STRING_EQUAL(name, "MPI_COMM_WORLD");
    MPI_Comm_group(WORLD, &group);
    MPI_Group_size(group, &result);
    CU_ASSERT_EQUAL(result, sum_over(WORLD, 1));
    MPI_Group_free(&group);
    CU_ASSERT(MPI_Comm_f2c(MPI_Comm_c2f(WORLD)) == WORLD);
    PMPI_Comm_size(WORLD, &result);
    CU_ASSERT_EQUAL(result, size_of(WORLD));
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_compare(WORLD, copy, &result);
    CU_ASSERT_EQUAL(result, MPI_CONGRUENT);
    MPI_Comm_get_attr(copy, MPI_TAG_UB, &max_tag, &found);
    REQUIRE(found);
    MPI_Sendrecv_replace(&result, 1, MPI_INT, along(1), *max_tag, along(-1), *max_tag, copy,
                         MPI_STATUS_IGNORE);
    MPI_Comm_free(&copy);
}

static void sources_are_ranks_of_the_communicator(void) {
    MPI_Comm reversed;
    MPI_Status status;
    int value = rank_in(WORLD);
    MPI_Comm_split(WORLD, rank_in(WORLD) % 2, -rank_in(WORLD), &reversed);
    int size = size_of(reversed), next = (rank_in(reversed) + 1) % size;
    MPI_Sendrecv_replace(&value, 1, MPI_INT, next, 0, MPI_ANY_SOURCE, 0, reversed, &status);
    CU_ASSERT(status.MPI_SOURCE == (rank_in(reversed) + size - 1) % size && value == along(2));
    MPI_Comm_free(&reversed);
}

static void communicators_keep_their_messages_apart(void) {
    MPI_Comm copies[3];
    MPI_Request requests[3];
    MPI_Comm_idup(WORLD, &copies[0], &requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Comm_dup_with_info(WORLD, MPI_INFO_NULL, &copies[1]);
    MPI_Comm_idup(copies[1], &copies[2], &requests[0]);
    for (int done = 0; !done;) {
        MPI_Test(&requests[0], &done, MPI_STATUS_IGNORE);
    }
    static const int values[] = {0, 1, 2};
    for (int i = 0; i < 3; i++) {
        MPI_Isend(&values[i], 1, MPI_INT, along(1), 0, copies[i], &requests[i]);
    }
    for (int i = 2; i >= 0; i--) {
        int value;
        CU_ASSERT_EQUAL(sum_over(copies[i], 1), size_of(WORLD));
        MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, copies[i], MPI_STATUS_IGNORE);
        CU_ASSERT_EQUAL(value, i);
        MPI_Comm_free(&copies[i]);
    }
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
}

static void freed_communicator_takes_nothing_from_its_successor(void) {
    MPI_Comm comm;
    MPI_Request stale;
    MPI_Status status;
    int unused, value = 5, cancelled;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Irecv(&unused, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &stale);
    MPI_Comm_free(&comm);
    MPI_Comm_dup(WORLD, &comm);
    MPI_Sendrecv_replace(&value, 1, MPI_INT, along(1), 0, along(-1), 0, comm, MPI_STATUS_IGNORE);
    MPI_Cancel(&stale);
    MPI_Wait(&stale, &status);
    MPI_Test_cancelled(&status, &cancelled);
    CU_ASSERT(cancelled);
    MPI_Comm_free(&comm);
}

/* One member joins only after a long exchange with rank 1, which on the line of nodes that the
 * scripts use must pass through the ranks that are already inside the constructor. */
static void relaying_goes_on_inside_constructors(void) {
    static int payload[200000];
    int last = size_of(WORLD) - 1, rank = rank_in(WORLD);
    int late = last - 1;
    MPI_Group world, group;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_excl(world, 1, (int[]){1}, &group);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 3 && (rank == 1 || rank == late); i++) {
            MPI_Sendrecv_replace(payload, PTC_LENGTH(payload), MPI_INT, 1 + late - rank, 0,
                                 1 + late - rank, 0, WORLD, MPI_STATUS_IGNORE);
        }
        MPI_Comm comm = MPI_COMM_NULL;
        if (round == 0) {
            MPI_Comm_create(WORLD, group, &comm);
        } else if (rank != 1) {
            MPI_Comm_create_group(WORLD, group, 9, &comm);
        }
        CU_ASSERT_EQUAL(comm == MPI_COMM_NULL, rank == 1);
        if (comm != MPI_COMM_NULL) {
            CU_ASSERT_EQUAL(sum_over(comm, 1), last);
            MPI_Comm_free(&comm);
        }
    }
    MPI_Group_free(&group);
    MPI_Group_free(&world);
}

static void cartesian_neighbours(void) {
    MPI_Comm grid, row;
    MPI_Cart_create(WORLD, 2, (int[]){2, size_of(WORLD) / 2}, (int[]){1, 0}, 1, &grid);
    int rank = rank_in(grid), around[4], got[4] = {-1, -1, -1, -1};
    MPI_Cart_shift(grid, 0, 1, &around[0], &around[1]);
    MPI_Cart_shift(grid, 1, 1, &around[2], &around[3]);
    const int sent[] = {4 * rank, 4 * rank + 1, 4 * rank + 2, 4 * rank + 3};
    MPI_Neighbor_alltoall(sent, 1, MPI_INT, got, 1, MPI_INT, grid);
    for (int slot = 0; slot < 4; slot++) {
        CU_ASSERT_EQUAL(got[slot], around[slot] < 0 ? -1 : 4 * around[slot] + (slot ^ 1));
    }
    MPI_Cart_sub(grid, (int[]){0, 1}, &row);
    CU_ASSERT_EQUAL(sum_over(row, 1), size_of(WORLD) / 2);
    MPI_Comm_free(&row);
    MPI_Comm_free(&grid);
}

static void graph_neighbours(void) {
    MPI_Comm graph;
    MPI_Request request;
    int rank = rank_in(WORLD), got[3] = {-1, -1, -1};
    MPI_Graph_create(WORLD, 3, (int[]){2, 3, 4}, (int[]){2, 1, 0, 0}, 0, &graph);
    if (graph != MPI_COMM_NULL) {
        MPI_Ineighbor_allgather(&rank, 1, MPI_INT, got, 1, MPI_INT, graph, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CU_ASSERT(rank == 0 ? got[0] == 2 && got[1] == 1 : got[0] == 0);
        MPI_Comm_free(&graph);
    }
    const int ones[] = {1, 1};
    MPI_Dist_graph_create_adjacent(WORLD, 2, (int[]){along(-1), along(-2)}, ones, 2,
                                   (int[]){along(1), along(2)}, ones, MPI_INFO_NULL, 0, &graph);
    MPI_Neighbor_allgatherv(&rank, 1, MPI_INT, got, ones, (int[]){2, 0}, MPI_INT, graph);
    CU_ASSERT(got[2] == along(-1) && got[0] == along(-2));
    const int sent[] = {10 + rank, 20 + rank};
    MPI_Neighbor_alltoallv(sent, ones, (int[]){1, 0}, MPI_INT, got, ones, (int[]){0, 2}, MPI_INT,
                           graph);
    CU_ASSERT(got[0] == 20 + along(-1) && got[2] == 10 + along(-2));
    MPI_Comm_free(&graph);
    MPI_Dist_graph_create(WORLD, 1, &rank, ones, (int[]){along(1)}, ones, MPI_INFO_NULL, 0, &graph);
    MPI_Datatype type = MPI_INT;
    MPI_Neighbor_alltoallw(sent, ones, (MPI_Aint[]){4}, &type, got, ones, (MPI_Aint[]){8}, &type,
                           graph);
    CU_ASSERT_EQUAL(got[2], 20 + along(-1));
    MPI_Comm_free(&graph);
}

static int copy_from_world(MPI_Comm comm, int key, void *state, void *in, void *out, int *copied) {
    (void)key, (void)state;
    *copied = comm == WORLD;
    *(void **)out = in;
    return MPI_SUCCESS;
}

static int sum_on_delete(MPI_Comm comm, int key, void *value, void *state) {
    (void)key, (void)value;
    *(int *)state += sum_over(comm, 1);
    return MPI_SUCCESS;
}

/* Returns what the deletions summed. */
static int copy_and_delete_attribute(MPI_Comm_copy_attr_function *callback) {
    int key, found, summed = 0;
    void *value;
    MPI_Comm copy;
    MPI_Comm_create_keyval(callback, sum_on_delete, &key, &summed);
    MPI_Comm_set_attr(WORLD, key, &key);
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_get_attr(copy, key, &value, &found);
    CU_ASSERT(found && value == &key);
    MPI_Comm_free(&copy);
    MPI_Comm_delete_attr(WORLD, key);
    MPI_Comm_free_keyval(&key);
    return summed;
}

static void attributes_are_copied_and_their_callbacks_may_communicate(void) {
    CU_ASSERT_EQUAL(copy_and_delete_attribute(copy_from_world), 2 * size_of(WORLD));
}

static void the_predefined_callback_copies_an_attribute(void) {
    CU_ASSERT_EQUAL(copy_and_delete_attribute(MPI_COMM_DUP_FN), 2 * size_of(WORLD));
}

/* On the scripts' line of nodes this passes ranks whose own callbacks have returned. */
static int talk_on_copy(MPI_Comm comm, int key, void *inner, void *in, void *out, int *copied) {
    (void)key, (void)in, (void)out;
    int rank = rank_in(comm);
    for (int round = 0; round < 3 && (rank == 1 || rank == 2); round++) {
        MPI_Sendrecv(NULL, 0, MPI_INT, 3 - rank, 0, NULL, 0, MPI_INT, 3 - rank, 0,
                     *(MPI_Comm *)inner, MPI_STATUS_IGNORE);
    }
    *copied = 0;
    return MPI_SUCCESS;
}

static void relaying_goes_on_during_copy_callbacks(void) {
    int key, found;
    char hint[8];
    MPI_Comm inner, copy;
    MPI_Info info;
    MPI_Comm_dup(WORLD, &inner);
    MPI_Comm_create_keyval(talk_on_copy, MPI_COMM_NULL_DELETE_FN, &key, &inner);
    MPI_Comm_set_attr(WORLD, key, NULL);
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_free(&copy);
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_assert_no_any_source", "true");
    MPI_Comm_dup_with_info(WORLD, info, &copy);
    MPI_Info_free(&info);
    MPI_Comm_get_info(copy, &info);
    MPI_Info_get(info, "mpi_assert_no_any_source", sizeof hint - 1, hint, &found);
    CU_ASSERT(found && strcmp(hint, "true") == 0);
    MPI_Info_free(&info);
    MPI_Comm_free(&copy);
    MPI_Comm_delete_attr(WORLD, key);
    MPI_Comm_free_keyval(&key);
    MPI_Comm_free(&inner);
}

static MPI_Comm blamed;
static int handled;

static void note_error(MPI_Comm *comm, int *code, ...) {
    blamed = *comm;
    handled = class_of(*code);
}

static void handlers_are_called_and_inherited(void) {
    MPI_Errhandler handler;
    MPI_Comm copy;
    int unused;
    MPI_Comm_create_errhandler(note_error, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    MPI_Errhandler_free(&handler);
    MPI_Send(NULL, 0, MPI_INT, size_of(WORLD), 0, WORLD);
    CU_ASSERT(blamed == WORLD && handled == MPI_ERR_RANK);
    MPI_Type_size(MPI_DATATYPE_NULL, &unused);
    CU_ASSERT(blamed == WORLD && handled == MPI_ERR_TYPE);
    MPI_Barrier(MPI_COMM_NULL);
    CU_ASSERT(blamed == WORLD && handled == MPI_ERR_COMM);
    MPI_Comm_dup(WORLD, &copy);
    MPI_Send(NULL, 0, MPI_INT, 0, -7, copy);
    CU_ASSERT(blamed == copy && handled == MPI_ERR_TAG);
    MPI_Comm_free(&copy);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

static MPI_Datatype expected_type;

/* The digits of one number after those of another, which does not commute. */
static void append_digits(void *in, void *in_out, int *count, MPI_Datatype *type) {
    CU_ASSERT(*type == expected_type);
    const long(*left)[2] = (const long(*)[2])in;
    long(*right)[2] = in_out;
    for (int i = 0; i < *count; i++) {
        right[i][0] += left[i][0] * right[i][1];
        right[i][1] *= left[i][1];
    }
}

static void reduction_outlives_its_type_and_operation(void) {
    MPI_Datatype pair;
    MPI_Op op;
    MPI_Request request;
    long number[] = {rank_in(WORLD) % 2, 2}, expected = 0;
    MPI_Type_contiguous(2, MPI_LONG, &pair);
    MPI_Type_commit(&pair);
    expected_type = pair;
    MPI_Op_create(append_digits, 0, &op);
    MPI_Iallreduce(MPI_IN_PLACE, number, 1, pair, op, WORLD, &request);
    MPI_Type_free(&pair);
    MPI_Op_free(&op);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int rank = 0; rank < size_of(WORLD); rank++) {
        expected = 2 * expected + rank % 2;
    }
    CU_ASSERT(number[0] == expected && op == MPI_OP_NULL && pair == MPI_DATATYPE_NULL);
}

static int check_world_at_finalize(MPI_Comm self, int key, void *size, void *state) {
    (void)self, (void)key, (void)state;
    if (sum_over(WORLD, 1) != *(int *)size) {
        abort();
    }
    return MPI_SUCCESS;
}

static void finalize_callbacks_still_have_the_world(void) {
    static int size;
    int key;
    size = size_of(WORLD);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, check_world_at_finalize, &key, NULL);
    CU_ASSERT_EQUAL(MPI_Comm_set_attr(MPI_COMM_SELF, key, &size), MPI_SUCCESS);
}

static int world_attributes_left;

static int note_deletion(MPI_Comm comm, int key, void *value, void *state) {
    (void)key, (void)value, (void)state;
    world_attributes_left -= comm == WORLD;
    return MPI_SUCCESS;
}

/* main checks: the standard leaves it open, and Open MPI deletes them only before version 5. */
static void finalize_treats_attributes_of_the_world_as_mpi_does(void) {
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, note_deletion, &key, NULL);
    REQUIRE(MPI_Comm_set_attr(WORLD, key, NULL) == MPI_SUCCESS);
    world_attributes_left++;
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(world_is_consistent),
        TEST_CASE(sources_are_ranks_of_the_communicator),
        TEST_CASE(relaying_goes_on_inside_constructors),
        TEST_CASE(communicators_keep_their_messages_apart),
        TEST_CASE(freed_communicator_takes_nothing_from_its_successor),
        TEST_CASE(cartesian_neighbours),
        TEST_CASE(graph_neighbours),
        TEST_CASE(attributes_are_copied_and_their_callbacks_may_communicate),
        TEST_CASE(the_predefined_callback_copies_an_attribute),
        TEST_CASE(relaying_goes_on_during_copy_callbacks),
        TEST_CASE(handlers_are_called_and_inherited),
        TEST_CASE(reduction_outlives_its_type_and_operation),
        TEST_CASE(finalize_callbacks_still_have_the_world),
        TEST_CASE(finalize_treats_attributes_of_the_world_as_mpi_does)};
    int status = run_mpi_suite(argc, argv, cases, PTC_LENGTH(cases));
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5
    const int expected_left = 1;
#else
    const int expected_left = 0;
#endif
    return world_attributes_left == expected_left ? status : EXIT_FAILURE;
}
