/* Several threads of each rank inside MPI at once. */
#include "suite.h"
#include "world.h"

#include <pthread.h>

enum { THREADS = 3, ROUNDS = 10, INTS = 20000 };

typedef struct worker {
    pthread_t thread;
    MPI_Comm comm;
    int number, wrong;
    int data[INTS];
} worker;

static void *work(void *context) {
    worker *own = context;
    MPI_Comm comm;
    MPI_Comm_dup(own->comm, &comm);
    for (int round = 0; round < ROUNDS; round++) {
        int count = round % 2 ? INTS : 1;
        own->data[count - 1] = rank_in(WORLD) + 100 * own->number;
        MPI_Sendrecv_replace(own->data, count, MPI_INT, along(1), own->number, MPI_ANY_SOURCE,
                             own->number, WORLD, MPI_STATUS_IGNORE);
        own->wrong += own->data[count - 1] != along(-1) + 100 * own->number;
        own->wrong += sum_over(comm, own->number) != own->number * size_of(WORLD);
    }
    MPI_Comm_free(&comm);
    return NULL;
}

static void threads_communicate_side_by_side(void) {
    static worker workers[THREADS];
    int level;
    MPI_Query_thread(&level);
    REQUIRE(level == MPI_THREAD_MULTIPLE);
    for (int i = 0; i < THREADS; i++) {
        workers[i].number = i;
        MPI_Comm_dup(WORLD, &workers[i].comm);
        REQUIRE(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        CU_ASSERT_EQUAL(workers[i].wrong, 0);
        MPI_Comm_free(&workers[i].comm);
    }
}

static void *receive_from_self(void *value) {
    MPI_Recv(value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    return NULL;
}

static void a_blocked_thread_blocks_no_other(void) {
    pthread_t thread;
    int value = 0;
    REQUIRE(pthread_create(&thread, NULL, receive_from_self, &value) == 0);
    MPI_Barrier(WORLD);
    MPI_Ssend((int[]){42}, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    pthread_join(thread, NULL);
    CU_ASSERT_EQUAL(value, 42);
}

static int local_calls_made;

static void *make_local_calls(void *unused) {
    (void)unused;
    int key, level, found, *max_tag;
    MPI_Datatype type;
    MPI_Query_thread(&level);
    MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &max_tag, &found);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_free_keyval(&key);
    MPI_Type_contiguous(2, MPI_INT, &type);
    MPI_Type_free(&type);
    local_calls_made++;
    return NULL;
}

/* As an operation written in Python waits for the thread that has the interpreter's lock. */
static void wait_for_local_calls(void *in, void *in_out, int *count, MPI_Datatype *type) {
    (void)in, (void)in_out, (void)count, (void)type;
    pthread_t thread;
    if (pthread_create(&thread, NULL, make_local_calls, NULL) == 0) {
        pthread_join(thread, NULL);
    }
}

static void local_calls_do_not_wait_for_an_operation(void) {
    MPI_Op op;
    MPI_Op_create(wait_for_local_calls, 1, &op);
    MPI_Allreduce(MPI_IN_PLACE, &(int){0}, 1, MPI_INT, op, WORLD);
    MPI_Op_free(&op);
    CU_ASSERT(sum_over(WORLD, local_calls_made) > 0);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(threads_communicate_side_by_side),
                                      TEST_CASE(a_blocked_thread_blocks_no_other),
                                      TEST_CASE(local_calls_do_not_wait_for_an_operation)};
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    int status = run_cases(argc, argv, cases, PTC_LENGTH(cases), rank_in(WORLD) != 0);
    MPI_Finalize();
    return status;
}
