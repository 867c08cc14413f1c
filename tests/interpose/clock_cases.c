/* clock_cases CASE [STEPS]: programs whose time is known from another case's, for
 * scripts/measure-clock. Rank 0 prints the seconds that the case took. */
#include <mpi.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

enum { TASKS = 700, TASK_STEPS = 100000, ALL_STEPS = 4000000, REGIONS = 200, MAX_RANKS = 64 };

static const char *name;
static int rank, size;

static bool is(const char *wanted) {
    return strcmp(name, wanted) == 0;
}

static void work(long steps) {
    static volatile double seed = 1;
    double value = seed;
    while (steps-- > 0) {
        value = value * 0.9999999 + 1e-9;
    }
    seed = value;
}

static void hand_out_tasks(void) {
    MPI_Request requests[MAX_RANKS] = {MPI_REQUEST_NULL};
    for (int worker = 1; worker < size && is("waitany"); worker++) {
        MPI_Irecv(NULL, 0, MPI_INT, worker, 0, MPI_COMM_WORLD, &requests[worker]);
    }
    for (int task = 0; task < TASKS + size - 1; task++) {
        MPI_Status status;
        if (is("waitany")) {
            MPI_Waitany(size, requests, &(int){0}, &status);
        } else {
            MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        }
        const int worker = status.MPI_SOURCE;
        MPI_Send(&task, 1, MPI_INT, worker, 0, MPI_COMM_WORLD);
        if (is("waitany") && task < TASKS) {
            MPI_Irecv(NULL, 0, MPI_INT, worker, 0, MPI_COMM_WORLD, &requests[worker]);
        }
    }
}

static void ask_for_tasks(void) {
    for (int task = 0; task < TASKS; work(task < TASKS ? TASK_STEPS : 0)) {
        MPI_Sendrecv(NULL, 0, MPI_INT, 0, 0, &task, 1, MPI_INT, 0, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
}

static void count_off_tasks(void) {
    static int counter;
    MPI_Win window;
    MPI_Win_create(&counter, sizeof counter, sizeof counter, MPI_INFO_NULL, MPI_COMM_WORLD,
                   &window);
    MPI_Win_lock_all(0, window);
    for (int task = 0; rank > 0 && task < TASKS; work(task < TASKS ? TASK_STEPS : 0)) {
        MPI_Fetch_and_op(&(int){1}, &task, MPI_INT, 0, 0, MPI_SUM, window);
        MPI_Win_flush(0, window);
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

/* In "late", the message comes when rank 0 has done its pieces and four times as much again. */
static void work_in_pieces(long steps) {
    const bool late = is("late"), probes = is("probe"), reads = is("wtime");
    MPI_Request request = MPI_REQUEST_NULL;
    int found;
    if (rank == 1 && late) {
        work(5L * ALL_STEPS);
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    } else if (rank == 0 && late) {
        MPI_Irecv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    }
    for (long done = 0; rank == 0 && done < ALL_STEPS; done += steps) {
        work(steps);
        if (late) {
            MPI_Test(&request, &found, MPI_STATUS_IGNORE);
        } else if (probes) {
            MPI_Iprobe(1, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        } else if (reads) {
            MPI_Wtime();
        }
    }
    work(rank == 0 && late ? 4L * ALL_STEPS : 0);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static double read_day_s(void) {
    struct timeval now;
    gettimeofday(&now, NULL);
    return (double)now.tv_sec + (double)now.tv_usec / 1e6;
}

/* As a molecular dynamics code times itself: the sum of its timers around forces and halos. */
static double time_phases_s(void) {
    enum { STEPS = 20, HALO_BYTES = 4096 };
    static char halo[HALO_BYTES];
    double sum_s = 0;
    for (int phase = 0; phase < 2 * STEPS; phase++) {
        const double start_s = read_day_s();
        work(phase % 2 ? 0 : ALL_STEPS / STEPS);
        for (int bit = 1; phase % 2 && bit < size; bit *= 2) {
            MPI_Sendrecv_replace(halo, HALO_BYTES, MPI_BYTE, rank ^ bit, 0, rank ^ bit, 0,
                                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
        sum_s += read_day_s() - start_s;
    }
    return sum_s;
}

static void *work_aside(void *unused) {
    work(ALL_STEPS);
    return unused;
}

static void work_in_threads(void) {
    pthread_t thread;
    if (is("thread") && pthread_create(&thread, NULL, work_aside, NULL) == 0) {
        pthread_join(thread, NULL);
    }
    for (int region = 0; is("regions") && region < REGIONS; region++) {
#ifdef _OPENMP
#pragma omp parallel num_threads(2)
#endif
        work(ALL_STEPS / REGIONS);
    }
}

int main(int argc, char **argv) {
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    name = argc > 1 && size > 1 && size <= MAX_RANKS ? argv[1] : "";
    const double start_s = MPI_Wtime();
    double timers_s = 0;
    if (is("timers")) {
        timers_s = time_phases_s();
    } else if (is("static")) {
        work(rank > 0 ? (long)TASKS * TASK_STEPS / (size - 1) : 0);
    } else if (is("waitany") || is("any")) {
        rank == 0 ? hand_out_tasks() : ask_for_tasks();
    } else if (is("rma")) {
        count_off_tasks();
    } else if (is("thread") || is("regions")) {
        work_in_threads();
    } else {
        work_in_pieces(argc > 2 ? strtol(argv[2], NULL, 10) : ALL_STEPS);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        printf("%.9f\n", is("timers") ? timers_s : MPI_Wtime() - start_s);
    }
    return MPI_Finalize();
}
