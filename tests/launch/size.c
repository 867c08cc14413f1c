/* Rank 0 prints the size of the world, and then each argument in brackets. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    static char line[BUFSIZ]; /* MPICH turns buffering off, so ranks would mix their lines */
    setvbuf(stdout, line, _IOLBF, sizeof line);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        printf("%d", size);
        for (int i = 1; i < argc; i++) {
            printf("[%s]", argv[i]);
        }
        putchar('\n');
    }
    MPI_Finalize();
    return 0;
}
