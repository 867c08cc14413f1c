/* work SCENE...: on two ranks, each scene gives rank 0 a known amount of work, and ends in a
 * barrier. Work is CPU time, so the host's load does not change it. */
#include <mpi.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

static double read_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return 1e3 * (double)now.tv_sec + (double)now.tv_nsec / 1e6;
}

static void work(double ms) {
    for (double end = read_ms(CLOCK_THREAD_CPUTIME_ID) + ms;
         read_ms(CLOCK_THREAD_CPUTIME_ID) < end;) {
    }
}

static sem_t turns[2];

static void *work_20(void *unused) {
    work(20);
    return unused;
}

static void *take_turns(void *unused) {
    for (int turn = 0; turn < 2; turn++) {
        sem_wait(&turns[0]);
        work(5);
        sem_post(&turns[1]);
    }
    return unused;
}

static void *nap(void *unused) {
    usleep(1000);
    return unused;
}

/* What the threads' clocks leave out. */
static void earn_notes(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, nap, NULL);
    pthread_join(thread, NULL);
#ifdef _OPENMP
#pragma omp task depend(inout : thread)
    work(1);
#pragma omp taskwait
#endif
}

static void use_threads(const char *scene) {
    pthread_t threads[3];
    const int side_by_side = strcmp(scene, "joined") == 0, count = side_by_side ? 3 : 1;
    sem_init(&turns[0], 0, 0);
    sem_init(&turns[1], 0, 0);
    for (int i = 0; i < count; i++) {
        pthread_create(&threads[i], NULL, side_by_side ? work_20 : take_turns, NULL);
    }
    for (int turn = 0; !side_by_side && turn < 2; turn++) {
        work(5);
        sem_post(&turns[0]);
        sem_wait(&turns[1]);
    }
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
}

#ifdef _OPENMP
/* Simulated ranks take turns inside the region, and inside its critical section. */
static void call_mpi_in_region(void) {
    int members = 0, is_main = 0;
#pragma omp parallel num_threads(2) reduction(+ : members)
    for (int round = 0; round < 2; round++) {
        members++;
#pragma omp barrier
#pragma omp master
#pragma omp critical
        {
            MPI_Is_thread_main(&is_main);
            MPI_Barrier(MPI_COMM_WORLD);
        }
#pragma omp barrier
    }
    printf("%d %d\n", members, is_main);
}

/* Work is serial under one lock, however deep, and parallel under many. */
static void use_locks(void) {
    enum { CELLS = 200 };
    omp_nest_lock_t whole;
    omp_lock_t cells[CELLS];
    omp_init_nest_lock(&whole);
#pragma omp parallel num_threads(4)
    {
        omp_set_nest_lock(&whole);
        omp_test_nest_lock(&whole);
        work(3);
        omp_unset_nest_lock(&whole);
        omp_unset_nest_lock(&whole);
#pragma omp barrier
#pragma omp for
        for (int i = 0; i < CELLS; i++) {
            omp_init_lock(&cells[i]);
            omp_set_lock(&cells[i]);
            work(0.16);
            omp_unset_lock(&cells[i]);
        }
    }
}

static void use_openmp(const char *scene) {
#pragma omp parallel num_threads(4)
    if (strcmp(scene, "uneven") == 0) {
        for (int round = 0; round < 4; round++) {
#pragma omp for schedule(static)
            for (int i = 0; i < 4; i++) {
                work(i == round ? 5 : 0);
            }
        }
    } else if (strcmp(scene, "dynamic") == 0) {
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 80; i++) {
            work(1);
        }
    } else if (strcmp(scene, "critical") == 0) {
#pragma omp critical
        work(5);
    } else if (strcmp(scene, "named") == 0) {
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 20; i++) {
            work(1);
#pragma omp critical(first)
            work(1);
#pragma omp critical(second)
            work(0.8);
        }
    } else if (strcmp(scene, "ordered") == 0) {
#pragma omp for ordered schedule(static, 1)
        for (int i = 0; i < 20; i++) {
            work(1);
#pragma omp ordered
            work(1);
        }
    } else {
#pragma omp single
        for (int i = 0; i < 80; i++) {
#pragma omp task
            work(1);
        }
    }
}
#endif

static volatile double sink = 1;

static void multiply(long steps) {
    double x = sink;
    while (steps--) {
        x = x * 1.0000001 + 1e-9;
    }
    sink = x;
}

/* Pieces of about 200 ns, with a probe that fails and a reading of the clock after each. The host's
 * speed changes, so each batch follows the same work in one piece, which says how long it takes. */
static void work_between_polls(void) {
    enum { STEPS = 100, PIECES = 500 };
    for (double done_ms = 0; done_ms < 20;) {
        const double start_ms = read_ms(CLOCK_THREAD_CPUTIME_ID);
        multiply((long)STEPS * PIECES);
        done_ms += 3 * (read_ms(CLOCK_THREAD_CPUTIME_ID) - start_ms);
        for (int found, i = 0; i < 2 * PIECES; i++) {
            multiply(STEPS);
            MPI_Iprobe(1, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
            read_ms(CLOCK_MONOTONIC);
        }
    }
}

/* Rank 0 has no work but the 20 ms after its wait. */
static void only_poll(int rank, int naps) {
    if (rank == 1) {
        work(40);
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
        return;
    }
    MPI_Request request;
    MPI_Irecv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;) {
        if (naps) {
            usleep(5000);
        }
    }
    work(20);
}

/* Prints the seconds that each of the program's own clocks gives to sleeps and a barrier. */
static void read_clocks(int rank) {
    struct timeval days[2];
    const double start_s = MPI_Wtime(), start_ms = read_ms(CLOCK_MONOTONIC);
    const time_t first = time(NULL);
    gettimeofday(&days[0], NULL);
    sigset_t mask;
    sigemptyset(&mask);
    sleep(900);
    select(0, NULL, NULL, NULL, &(struct timeval){.tv_sec = 10});
    pselect(0, NULL, NULL, NULL, &(struct timespec){.tv_sec = 20}, NULL);
    poll(NULL, 0, 30000);
    ppoll(NULL, 0, &(struct timespec){.tv_sec = 40}, &mask);
    MPI_Barrier(MPI_COMM_WORLD);
    gettimeofday(&days[1], NULL);
    if (rank == 0) {
        printf("%.0f %.0f %ld %ld %ld\n", MPI_Wtime() - start_s,
               (read_ms(CLOCK_MONOTONIC) - start_ms) / 1e3, (long)(days[1].tv_sec - days[0].tv_sec),
               (long)(time(NULL) - first), (long)first);
    }
}

static void play(const char *scene, int rank) {
    if (strcmp(scene, "spinning") == 0 || strcmp(scene, "napping") == 0) {
        only_poll(rank, *scene == 'n');
    } else if (strcmp(scene, "clocks") == 0) {
        read_clocks(rank);
    } else if (strcmp(scene, "stuck") == 0) {
        MPI_Recv(NULL, 0, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (strcmp(scene, "marks") == 0) {
        MPI_Pcontrol(1);
    } else if (strcmp(scene, "pause") == 0) {
        pause();
    } else if (strcmp(scene, "fork") == 0) {
        if (fork() == 0) {
            _exit(usleep(1000) + 3);
        }
        int status = 0;
        wait(&status);
        printf("%d\n", WEXITSTATUS(status));
#ifdef _OPENMP
    } else if (strcmp(scene, "funneled") == 0) {
        call_mpi_in_region();
    } else if (strcmp(scene, "locks") == 0 && rank == 0) {
        use_locks();
#endif
    } else if (strcmp(scene, "notes") == 0) {
        earn_notes();
    } else if (rank != 0) {
        return;
    } else if (strcmp(scene, "sleeping") == 0) {
        usleep(20000);
    } else if (strcmp(scene, "pieces") == 0) {
        work_between_polls();
    } else if (strcmp(scene, "joined") == 0 || strcmp(scene, "turns") == 0) {
        use_threads(scene);
    } else {
#ifdef _OPENMP
        use_openmp(scene);
#else
        work(20);
#endif
    }
}

int main(int argc, char **argv) {
    int rank, level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 1; i < argc; i++) {
        play(argv[i], rank);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
