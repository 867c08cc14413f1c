/* MPI_Isendrecv, partitions and large counts, by the rules of the MPI 4 standard. */
#include "suite.h"
#include "world.h"

#include <stdlib.h>

#ifdef HAS_PARTITIONS

enum { INTS = 60000 };
static int out[INTS], in[2 * INTS];

static void fill(int round) {
    for (int i = 0; i < INTS; i++) {
        out[i] = 1000000 * along(0) + round + i;
        in[i] = in[INTS + i] = -1;
    }
}

/* Whether `count` items came from the rank before, and lie `stride` apart. */
static int came(const int *data, int round, int count, int stride) {
    int wrong = 0;
    for (int i = 0; i < count; i++, data += stride) {
        wrong += *data != 1000000 * along(-1) + round + i;
    }
    return wrong == 0;
}

static void both_halves_of_an_exchange_complete(void) {
    for (int count = 1; count <= INTS; count += INTS - 1) {
        MPI_Request request;
        MPI_Status status;
        int got;
        fill(count);
        MPI_Isendrecv(out, count, MPI_INT, along(1), 3, in, INTS, MPI_INT, MPI_ANY_SOURCE, 3, WORLD,
                      &request);
        MPI_Wait(&request, &status);
        MPI_Get_count(&status, MPI_INT, &got);
        CU_ASSERT(status.MPI_SOURCE == along(-1) && got == count && came(in, count, count, 1));
        MPI_Isendrecv_replace(out, count, MPI_INT, along(1), 4, along(-1), 4, WORLD, &request);
        MPI_Waitany(1, &request, &got, &status);
        CU_ASSERT(status.MPI_TAG == 4 && came(out, count, count, 1));
        MPI_Isendrecv_replace(out, count, MPI_INT, MPI_PROC_NULL, 0, MPI_PROC_NULL, 0, WORLD,
                              &request);
        MPI_Wait(&request, &status);
        CU_ASSERT_EQUAL(status.MPI_SOURCE, MPI_PROC_NULL);
    }
}

/* Six partitions of ints go into `parts` of `type`, whose items hold `ints` with gaps between. */
static void transfer_into(int parts, int ints) {
    MPI_Datatype spaced, type;
    MPI_Request requests[2];
    int stride = 2;
#ifdef OPEN_MPI /* 5.0 itself puts partitions in the wrong places if their type has gaps */
    stride = getenv("TO_RECORD") ? 1 : stride;
#endif
    MPI_Type_create_resized(MPI_INT, 0, stride * (MPI_Aint)sizeof(int), &spaced);
    MPI_Type_contiguous(ints, spaced, &type);
    MPI_Type_commit(&type);
    MPI_Precv_init(in, parts, INTS / parts / ints, type, along(-1), 0, WORLD, MPI_INFO_NULL,
                   &requests[0]);
    MPI_Psend_init(out, 6, INTS / 6, MPI_INT, along(1), 0, WORLD, MPI_INFO_NULL, &requests[1]);
    MPI_Type_free(&type);
    MPI_Type_free(&spaced);
    for (int round = 0; round < 2; round++) {
        fill(round);
        MPI_Startall(2, requests);
        MPI_Pready_list(2, (int[]){5, 0}, requests[1]);
        MPI_Pready_range(2, 4, requests[1]);
        MPI_Pready(1, requests[1]);
        MPI_Status statuses[2];
        int got;
        MPI_Waitall(2, requests, statuses);
        MPI_Get_count(statuses, MPI_INT, &got);
        CU_ASSERT(statuses->MPI_SOURCE == along(-1) && statuses->MPI_TAG == 0 && got == INTS);
        CU_ASSERT(came(in, round, INTS, stride) && (stride == 1 || in[1] == -1));
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void the_ends_may_cut_the_buffer_differently(void) {
    transfer_into(6, 1);
    transfer_into(4, 1);
    transfer_into(20, 3); /* the sender's partitions end inside items */
}

/* MPI does not promise this. */
static void a_partition_arrives_before_the_rest_is_ready(void) {
    MPI_Request requests[2];
    int arrived = 0;
    fill(7);
    MPI_Psend_init(out, 2, 10, MPI_INT, along(1), 1, WORLD, MPI_INFO_NULL, &requests[1]);
    MPI_Sendrecv(NULL, 0, MPI_INT, along(1), 1, in, 1, MPI_INT, along(-1), 1, WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Precv_init(in, 4, 5, MPI_INT, along(-1), 1, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Parrived(requests[0], 0, &arrived);
    CU_ASSERT(arrived); /* as for any inactive request */
    MPI_Startall(2, requests);
    MPI_Pready(0, requests[1]);
    for (arrived = 0; !arrived;) {
        MPI_Parrived(requests[0], 1, &arrived);
    }
    MPI_Parrived(requests[0], 2, &arrived);
    CU_ASSERT(came(in, 7, 10, 1) && !arrived);
    MPI_Barrier(WORLD);
    MPI_Pready(1, requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    CU_ASSERT(came(in, 7, 20, 1));
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void misuse_gets_an_error(void) {
    MPI_Request receive, send;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    int code = MPI_Precv_init(in, 1, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_INFO_NULL, &receive);
    CU_ASSERT_EQUAL(class_of(code), MPI_ERR_RANK);
    fill(0);
    MPI_Precv_init(in, 1, 3, MPI_INT, along(-1), 2, WORLD, MPI_INFO_NULL, &receive);
    MPI_Psend_init(out, 2, 2, MPI_INT, along(1), 2, WORLD, MPI_INFO_NULL, &send);
    CU_ASSERT_EQUAL(class_of(MPI_Pready(0, send)), MPI_ERR_REQUEST);
    MPI_Start(&send);
    MPI_Start(&receive);
    CU_ASSERT_EQUAL(class_of(MPI_Pready(0, receive)), MPI_ERR_REQUEST);
    CU_ASSERT_EQUAL(class_of(MPI_Pready(2, send)), MPI_ERR_ARG);
    MPI_Pready_range(0, 1, send);
    CU_ASSERT_EQUAL(class_of(MPI_Pready(1, send)), MPI_ERR_ARG);
    CU_ASSERT_EQUAL(class_of(MPI_Wait(&receive, MPI_STATUS_IGNORE)), MPI_ERR_TRUNCATE);
    CU_ASSERT_EQUAL(in[3], -1);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    MPI_Request_free(&receive);
    MPI_Request_free(&send);
}

#if MPI_VERSION >= 4
static void large_counts_travel(void) {
    MPI_Request request;
    MPI_Message message;
    MPI_Status status;
    MPI_Count got;
    fill(1);
    MPI_Isend_c(out, INTS, MPI_INT, along(1), 0, WORLD, &request);
    MPI_Mprobe(along(-1), 0, WORLD, &message, &status);
    MPI_Mrecv_c(in, INTS, MPI_INT, &message, &status);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Get_count_c(&status, MPI_INT, &got);
    CU_ASSERT(got == INTS && came(in, 1, INTS, 1));

    /* A count that does not fit an int, of items that are empty. */
    MPI_Datatype empty;
    MPI_Type_contiguous_c(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    CU_ASSERT_EQUAL(MPI_Sendrecv_c(out, 3000000000, empty, along(1), 0, in, 3000000000, empty,
                                   along(-1), 0, WORLD, &status),
                    MPI_SUCCESS);
    MPI_Type_free(&empty);

    const MPI_Count counts[] = {1, 2, 1, 2};
    const MPI_Aint starts[] = {9, 6, 3, 0};
    fill(2);
    MPI_Allgatherv_c(out, counts[along(0)], MPI_INT, in, counts, starts, MPI_INT, WORLD);
    CU_ASSERT(in[9] == 2 && in[10] == -1 && in[7] == 1000003 && in[1] == 3000003);
}

/* Each of these picks the items 1 and 3. */
static int large_types(MPI_Datatype *types) {
    const MPI_Count ones[] = {1, 1}, places[] = {1, 3}, bytes[] = {4, 12};
    const MPI_Count two[] = {2, 2}, column[] = {2, 1}, corner[] = {0, 1};
    MPI_Datatype *next = types, inner;
    MPI_Type_indexed_c(2, ones, places, MPI_INT, next++);
    MPI_Type_create_hindexed_c(2, ones, bytes, MPI_INT, next++);
    MPI_Type_create_indexed_block_c(2, 1, places, MPI_INT, next++);
    MPI_Type_create_hindexed_block_c(2, 1, bytes, MPI_INT, next++);
    MPI_Type_create_struct_c(2, ones, bytes, (MPI_Datatype[]){MPI_INT, MPI_INT}, next++);
    MPI_Type_create_subarray_c(2, two, column, corner, MPI_ORDER_C, MPI_INT, next++);
    MPI_Type_create_darray_c(2, 1, 1, &(MPI_Count){4}, &(int){MPI_DISTRIBUTE_CYCLIC}, &(int){1},
                             &(int){2}, MPI_ORDER_C, MPI_INT, next++);
    MPI_Type_create_hindexed_c(1, ones, bytes, MPI_INT, &inner);
    MPI_Type_vector_c(2, 1, 2, inner, next++);
    MPI_Type_create_hvector_c(2, 1, 8, inner, next++);
    MPI_Datatype spaced;
    MPI_Type_create_resized_c(inner, 0, 8, &spaced);
    MPI_Type_contiguous_c(2, spaced, next++);
    MPI_Type_free(&spaced);
    MPI_Type_free(&inner);
    return (int)(next - types);
}

static void types_with_large_counts_describe_messages_and_targets(void) {
    MPI_Datatype types[10];
    MPI_Win window;
    MPI_Win_create_c(in, 16, 4, MPI_INFO_NULL, WORLD, &window);
    for (int i = large_types(types); i-- > 0; MPI_Type_free(&types[i])) {
        MPI_Type_commit(&types[i]);
        fill(i);
        MPI_Sendrecv_c(out, 2, MPI_INT, along(1), 0, in + 4, 1, types[i], along(-1), 0, WORLD,
                       MPI_STATUS_IGNORE);
        MPI_Win_fence(0, window);
        MPI_Put_c(out, 2, MPI_INT, along(1), 0, 1, types[i], window);
        MPI_Win_fence(0, window);
        CU_ASSERT(came(in + 1, i, 2, 2) && in[0] == -1 && in[2] == -1 && came(in + 5, i, 2, 2));
    }
    MPI_Win_free(&window);
}
#endif

#if MPI_VERSION >= 5
static void several_requests_are_asked_about_and_stay(void) {
    MPI_Request requests[3] = {MPI_REQUEST_NULL};
    MPI_Status statuses[3];
    int done = 0, index, indices[3];
    MPI_Irecv(in, 1, MPI_INT, along(-1), 1, WORLD, &requests[1]);
    MPI_Irecv(in + 1, 1, MPI_INT, along(-1), 2, WORLD, &requests[2]);
    MPI_Send(out, 1, MPI_INT, along(1), 2, WORLD);
    while (!done) {
        MPI_Request_get_status_any(3, requests, &index, &done, statuses);
    }
    CU_ASSERT(index == 2 && statuses->MPI_TAG == 2);
    MPI_Request_get_status_some(3, requests, &done, indices, statuses);
    CU_ASSERT(done == 1 && indices[0] == 2);
    MPI_Request_get_status_all(3, requests, &done, statuses);
    CU_ASSERT_FALSE(done);
    MPI_Barrier(WORLD);
    MPI_Send(out, 1, MPI_INT, along(1), 1, WORLD);
    while (!done) {
        MPI_Request_get_status_all(3, requests, &done, statuses);
    }
    CU_ASSERT(statuses[1].MPI_TAG == 1 && requests[1] != MPI_REQUEST_NULL);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
}
#endif

int main(int argc, char **argv) {
    static const test_case cases[] = {
#if MPI_VERSION >= 5
        TEST_CASE(several_requests_are_asked_about_and_stay),
#endif
#if MPI_VERSION >= 4
        TEST_CASE(large_counts_travel),
        TEST_CASE(types_with_large_counts_describe_messages_and_targets),
#endif
        TEST_CASE(the_ends_may_cut_the_buffer_differently),
        TEST_CASE(both_halves_of_an_exchange_complete),
        TEST_CASE(a_partition_arrives_before_the_rest_is_ready),
        TEST_CASE(misuse_gets_an_error)
    };
    /* MPICH itself fails or crashes in the last three, and a recording runs on MPI itself. */
    return run_mpi_suite(argc, argv, cases, PTC_LENGTH(cases) - (getenv("TO_RECORD") ? 3 : 0));
}

#endif
