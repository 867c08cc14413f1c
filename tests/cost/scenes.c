/* Programs on two ranks, which first send one message:
 *   count FILE  counts its runs in FILE, and its message has as many bytes
 *   marked      then marks ten more messages with MPI_Pcontrol, and sends another after them
 *   poll N      then polls for N things at once, 1 or 2, in each of several loops
 *   naps        then sleeps between its polls for a late message
 *   abort CODE  then calls MPI_Abort */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BYTES = 1000 };

static void send_one(int rank, int bytes) {
    static char buffer[MOST_BYTES];
    if (rank == 0) {
        MPI_Send(buffer, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    } else {
        MPI_Recv(buffer, MOST_BYTES, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static int count_run(const char *path) {
    FILE *file = fopen(path, "a");
    if (!file) {
        return 0;
    }
    fputc('.', file);
    const long runs = ftell(file);
    fclose(file);
    return (int)(runs % MOST_BYTES);
}

static void poll_for(int rank, bool probes_too) {
    for (int round = 0; round < 3; round++) {
        MPI_Request request;
        MPI_Ibarrier(MPI_COMM_WORLD, &request);
        for (int done = false, found; !done;) {
            if (probes_too) {
                MPI_Iprobe(MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
            }
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        }
        for (int found = rank == 0; !found;) {
            MPI_Iprobe(0, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        }
        send_one(rank, 0);
    }
}

/* The answer comes after 2.5 ms, and is found after 3. */
static void nap_between_polls(int rank) {
    MPI_Request request;
    if (rank == 1) {
        send_one(rank, 0);
        usleep(2500);
        MPI_Send(NULL, 0, MPI_BYTE, 0, 1, MPI_COMM_WORLD);
        return;
    }
    MPI_Irecv(NULL, 0, MPI_BYTE, 1, 1, MPI_COMM_WORLD, &request);
    send_one(rank, 0);
    for (int done; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;) {
        usleep(1000);
    }
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const char *scene = argc > 1 ? argv[1] : "", *argument = argc > 2 ? argv[2] : "";
    send_one(rank, rank == 0 && strcmp(scene, "count") == 0 ? count_run(argument) : 0);
    if (strcmp(scene, "marked") == 0) {
        MPI_Pcontrol(1);
        for (int i = 0; i < 10; i++) {
            send_one(rank, 0);
        }
        MPI_Pcontrol(0);
        send_one(rank, 0);
    }
    if (strcmp(scene, "naps") == 0) {
        nap_between_polls(rank);
    }
    if (strcmp(scene, "poll") == 0) {
        poll_for(rank, strcmp(argument, "2") == 0);
    }
    if (strcmp(scene, "abort") == 0 && rank == 1) {
        MPI_Abort(MPI_COMM_WORLD, (int)strtol(argument, NULL, 10));
    }
    return MPI_Finalize();
}
