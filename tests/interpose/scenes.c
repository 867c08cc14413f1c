/* interpose_scenes SCENE [ARGUMENT]: small programs for the tests of the command. */
#include "failure.h"
#include "world.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static const char *argument = "0";

/* The C library's sleeps would take virtual time. */
static void pause_on_host(int ms) {
    syscall(SYS_nanosleep, &(struct timespec){ms / 1000, ms % 1000 * 1000000L}, NULL);
}

static void require(int condition) {
    if (!condition) {
        abort();
    }
}

static void raise_flag(const char *path) {
    FILE *flag = fopen(path, "w");
    require(flag && fclose(flag) == 0);
}

/* Ten messages of 1000 bytes from each rank to the one that many places on, and one to itself. */
static int shift(void) {
    static char data[1000];
    for (int i = 0; i <= 10; i++) {
        int places = i < 10 ? atoi(argument) : 0;
        MPI_Sendrecv_replace(data, sizeof data, MPI_CHAR, along(places), 0, along(-places), 0,
                             WORLD, MPI_STATUS_IGNORE);
    }
    return chdir("/");
}

static int echo(void) {
    char line[100] = "";
    const char *preload = getenv("LD_PRELOAD");
    int level;
    MPI_Query_thread(&level);
    require(level == MPI_THREAD_SINGLE && !(preload && strstr(preload, "ptcube-preload")));
    if (rank_in(WORLD) == 0) {
        require(fgets(line, sizeof line, stdin) != NULL);
    }
    MPI_Bcast(line, sizeof line, MPI_CHAR, 0, WORLD);
    printf("%d of %d, %s: %s", rank_in(WORLD), size_of(WORLD), argument, line);
    return 0;
}

static int sum(void) {
    return sum_over(WORLD, 1) != size_of(WORLD);
}

static int exit_status(void) {
    return rank_in(WORLD) == 1 ? atoi(argument) : 0;
}

static int hang(void) {
    return MPI_Recv(NULL, 0, MPI_INT, along(1), 5, WORLD, MPI_STATUS_IGNORE);
}

static int abort_job(void) {
    return rank_in(WORLD) == 1 ? MPI_Abort(WORLD, atoi(argument)) : hang();
}

static int crash(void) {
    return rank_in(WORLD) == 1 ? raise(SIGKILL) : hang();
}

static int fault(void) {
    return rank_in(WORLD) == 1 ? raise(SIGFPE) : hang();
}

static int desert(void) {
    if (rank_in(WORLD) == 1) {
        exit(0);
    }
    return hang();
}

static bool variable_is(const char *name, int value) {
    const char *text = getenv(name);
    return text && atoi(text) == value;
}

/* The argument is the thread level to expect. */
static int environment(void) {
    int level;
    MPI_Query_thread(&level);
    require(level == atoi(argument));
#ifdef OPEN_MPI
    require(variable_is("OMPI_COMM_WORLD_RANK", rank_in(WORLD)) &&
            variable_is("OMPI_COMM_WORLD_LOCAL_RANK", rank_in(WORLD)) &&
            variable_is("PMIX_RANK", rank_in(WORLD)) &&
            variable_is("OMPI_COMM_WORLD_SIZE", size_of(WORLD)) &&
            variable_is("OMPI_COMM_WORLD_LOCAL_SIZE", size_of(WORLD)));
#else
    require(variable_is("PMI_RANK", rank_in(WORLD)) && variable_is("PMI_SIZE", size_of(WORLD)) &&
            variable_is("MPI_LOCALRANKID", rank_in(WORLD)) &&
            variable_is("MPI_LOCALNRANKS", size_of(WORLD)));
#endif
    return sum();
}

/* The argument is seconds of CPU time. */
static int work(void) {
    for (clock_t end = clock() + (clock_t)(strtod(argument, NULL) * CLOCKS_PER_SEC);
         clock() < end;) {
    }
    return 0;
}

static int deadlock(void) {
    MPI_Recv(NULL, 0, MPI_INT, rank_in(WORLD) ^ 1, 7, WORLD, MPI_STATUS_IGNORE);
    return 0;
}

/* Rank 0 hands out tasks in order of arrival, and prints who got each. */
static int tasks(void) {
    enum { TASKS = 60 };
    const int size = size_of(WORLD);
    for (int task = 0; rank_in(WORLD) == 0 && task < TASKS + size - 1; task++) {
        MPI_Request request;
        MPI_Status status;
        MPI_Irecv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request);
        for (int done = 0; task % 2 && !done;) {
            MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
        }
        MPI_Wait(&request, &status);
        MPI_Send(&task, 1, MPI_INT, status.MPI_SOURCE, 0, WORLD);
        printf("%d %.9f\n", status.MPI_SOURCE, MPI_Wtime());
    }
    for (int task = 0; rank_in(WORLD) > 0 && task < TASKS;) {
        MPI_Sendrecv(NULL, 0, MPI_INT, 0, 0, &task, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
    return 0;
}

/* Prints the order in which one epoch's atomics reached rank 0. The last rank is the last to call
 * on the host, and the first in virtual time. */
static int epoch(void) {
    const int rank = rank_in(WORLD), size = size_of(WORLD);
    int counter = 0, place = 0, places[64];
    MPI_Win window;
    MPI_Group all, target, origins;
    MPI_Win_create(&counter, sizeof counter, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 1, (int[]){0}, &target);
    MPI_Group_excl(all, 1, (int[]){0}, &origins);
    if (rank == 0) {
        MPI_Win_post(origins, 0, window);
        MPI_Win_wait(window);
    } else {
        MPI_Win_start(target, 0, window);
        usleep(100 * (useconds_t)(size - rank));
        pause_on_host(20 * rank);
        MPI_Fetch_and_op(&(int){1}, &place, MPI_INT, 0, 0, MPI_SUM, window);
        MPI_Win_complete(window);
    }
    MPI_Gather(&place, 1, MPI_INT, places, 1, MPI_INT, 0, WORLD);
    for (int origin = 1; rank == 0 && origin < size; origin++) {
        printf("%d", places[origin]);
    }
    MPI_Group_free(&all);
    MPI_Group_free(&target);
    MPI_Group_free(&origins);
    return MPI_Win_free(&window);
}

/* Each rank reads its clock and then computes until all have, which ends only if the engine answers
 * some while others compute. */
static int overlap(void) {
    char flag[32];
    MPI_Barrier(WORLD);
    usleep(1000 * (useconds_t)rank_in(WORLD));
    MPI_Wtime();
    snprintf(flag, sizeof flag, "answered-%d", rank_in(WORLD));
    raise_flag(flag);
    for (int other = 0; other < size_of(WORLD); other += access(flag, F_OK) == 0) {
        snprintf(flag, sizeof flag, "answered-%d", other);
    }
    return 0;
}

/* Rank 1's messages reach rank 0 before its cancel on the host, and after it in virtual time. */
static int late_cancel(void) {
    int values[3] = {0};
    MPI_Request requests[2];
    MPI_Status status;
    for (int value = 1; rank_in(WORLD) == 1 && value <= 2; value++) {
        usleep(1000);
        MPI_Send(&value, 1, MPI_INT, 0, 0, WORLD);
    }
    if (rank_in(WORLD) == 0) {
        MPI_Irecv(&values[0], 1, MPI_INT, 1, 0, WORLD, &requests[0]);
        MPI_Irecv(&values[1], 1, MPI_INT, 1, 0, WORLD, &requests[1]);
        pause_on_host(100);
        MPI_Cancel(&requests[0]);
        MPI_Wait(&requests[0], &status);
        int cancelled;
        MPI_Test_cancelled(&status, &cancelled);
        MPI_Probe(1, 0, WORLD, &status);
        MPI_Recv(&values[2], 1, MPI_INT, 1, 0, WORLD, &status);
        MPI_Wait(&requests[1], &status);
        printf("%d: %d %d %d", cancelled, values[0], values[1], values[2]);
    }
    return 0;
}

/* Rank 0's sends must return while rank 1 stays out of MPI. */
static int burst(void) {
    int rank = rank_in(WORLD), count = atoi(argument);
    while (rank == 1 && access("sent", F_OK) != 0) {
        usleep(1000);
    }
    for (int i = 0; i < count && rank < 2; i++) {
        int value = i;
        rank == 0 ? MPI_Send(&value, 1, MPI_INT, 1, 0, WORLD)
                  : MPI_Recv(&value, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        require(value == i);
    }
    if (rank == 0) {
        raise_flag("sent");
    }
    return 0;
}

static int sums(void) {
    MPI_Comm half;
    MPI_Comm_split(WORLD, rank_in(WORLD) % 2, 0, &half);
    require(sum_over(half, 1) == size_of(half));
    return MPI_Comm_free(&half) || sum();
}

static int broadcasts(void) {
    static const int counts[] = {16, 30, 20, 1000};
    static int data[4000];
    for (size_t i = 0; i < PTC_LENGTH(counts); i++) {
        MPI_Bcast(data, counts[i], MPI_INT, i == 1 ? 3 : 2, WORLD);
    }
    return MPI_Gather(data + 100, 5, MPI_INT, data, 5, MPI_INT, 1, WORLD);
}

static int truncation(void) {
    int data[2] = {0};
    return MPI_Sendrecv(data, 2, MPI_INT, along(1), 0, &(int){0}, 1, MPI_INT, along(-1), 0, WORLD,
                        MPI_STATUS_IGNORE);
}

/* Ranks 0 and 3 stay out of MPI until ranks 1 and 2 have talked through them. */
static int busy_relays(void) {
    int rank = rank_in(WORLD);
    if (rank == 1 || rank == 2) {
        MPI_Sendrecv_replace(&(int){0}, 1, MPI_INT, 3 - rank, 0, 3 - rank, 0, WORLD,
                             MPI_STATUS_IGNORE);
        raise_flag(argument);
    }
    while (access(argument, F_OK) != 0) {
        usleep(1000);
    }
    return 0;
}

/* Ranks 1 and 2 reach the fence only through ranks that are already inside it. */
static int shared_window(void) {
    int rank = rank_in(WORLD), *cell;
    MPI_Win win;
    MPI_Win_allocate_shared(sizeof *cell, sizeof *cell, MPI_INFO_NULL, WORLD, &cell, &win);
    for (int i = 0; i < 10 && (rank == 1 || rank == 2); i++) {
        MPI_Sendrecv(NULL, 0, MPI_INT, 3 - rank, 0, NULL, 0, MPI_INT, 3 - rank, 0, WORLD,
                     MPI_STATUS_IGNORE);
    }
    MPI_Win_fence(0, win);
    MPI_Put(&rank, 1, MPI_INT, along(1), 0, 1, MPI_INT, win);
    MPI_Win_fence(0, win);
    require(*cell == along(-1));
    return MPI_Win_free(&win);
}

/* As a hierarchical code does. Each rank prints its node, and the sum of the ranks there. */
static int node(void) {
    MPI_Comm together;
    MPI_Win win;
    MPI_Aint bytes;
    char name[MPI_MAX_PROCESSOR_NAME];
    int *cells, total = 0, unused;
    MPI_Get_processor_name(name, &unused);
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &together);
    MPI_Win_allocate_shared(sizeof *cells, sizeof *cells, MPI_INFO_NULL, together, &cells, &win);
    *cells = rank_in(WORLD);
    MPI_Win_fence(0, win);
    MPI_Win_shared_query(win, 0, &bytes, &unused, &cells);
    for (int i = 0; i < size_of(together); i++) {
        total += cells[i];
    }
    printf("%d %s %d\n", rank_in(WORLD), name, total);
    MPI_Win_free(&win);
    return MPI_Comm_free(&together);
}

/* The communicator that comes of a port has no record, and neither has one made from it. */
static int port(void) {
    MPI_Comm half, both, merged;
    int parity = rank_in(WORLD) % 2, theirs;
    char name[MPI_MAX_PORT_NAME] = "";
    if (rank_in(WORLD) == 0) {
        MPI_Open_port(MPI_INFO_NULL, name);
    }
    MPI_Bcast(name, sizeof name, MPI_CHAR, 0, WORLD);
    MPI_Comm_split(WORLD, parity, 0, &half);
    (parity ? MPI_Comm_connect : MPI_Comm_accept)(name, MPI_INFO_NULL, 0, half, &both);
    MPI_Allreduce(&parity, &theirs, 1, MPI_INT, MPI_MAX, both);
    MPI_Intercomm_merge(both, parity, &merged);
    require(theirs == 1 - parity && sum_over(merged, 1) == size_of(WORLD));
    MPI_Comm_free(&merged);
    MPI_Comm_free(&half);
    return MPI_Comm_free(&both);
}

static int all_unsupported(void) {
    return shared_window() || port();
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*play)(void);
    } scenes[] = {{"shift", shift},
                  {"echo", echo},
                  {"sum", sum},
                  {"sums", sums},
                  {"exit", exit_status},
                  {"hang", hang},
                  {"abort", abort_job},
                  {"crash", crash},
                  {"fault", fault},
                  {"work", work},
                  {"deadlock", deadlock},
                  {"tasks", tasks},
                  {"epoch", epoch},
                  {"overlap", overlap},
                  {"late-cancel", late_cancel},
                  {"burst", burst},
                  {"desert", desert},
                  {"environment", environment},
                  {"broadcasts", broadcasts},
                  {"truncation", truncation},
                  {"busy-relays", busy_relays},
                  {"shared-window", shared_window},
                  {"node", node},
                  {"port", port},
                  {"all-unsupported", all_unsupported}};
    MPI_Init(&argc, &argv);
    argument = argc > 2 ? argv[2] : argument;
    int status = EXIT_FAILURE;
    for (size_t i = 0; i < PTC_LENGTH(scenes) && argc > 1; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            status = scenes[i].play();
        }
    }
    MPI_Finalize();
    return status;
}
